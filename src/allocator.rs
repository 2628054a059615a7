//! The command's allocator: mimalloc, after a small reserve that is handed out once and never reused.
//!
//! mimalloc makes builds a tenth quicker than the system's allocator does, but setting up its first
//! pages takes a sixth of the time of a whole lookup command. The reserve is enough for such a one.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::UnsafeCell;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use mimalloc::MiMalloc;

const RESERVE: usize = 256 << 10;

pub struct Allocator {
    reserve: UnsafeCell<[u8; RESERVE]>,
    used: AtomicUsize,
}

// SAFETY: the reserve is only reached through `take`, which gives no two callers the same bytes.
unsafe impl Sync for Allocator {}

impl Allocator {
    pub const fn new() -> Self {
        Self { reserve: UnsafeCell::new([0; RESERVE]), used: AtomicUsize::new(0) }
    }

    /// Aligned bytes of the reserve that are still zero, if it has room.
    #[inline]
    fn take(&self, layout: Layout) -> Option<*mut u8> {
        let padded = layout.size() + layout.align() - 1;
        let claim = |used: usize| (padded <= RESERVE - used).then(|| used + padded);
        let start = self.reserve.get().cast::<u8>().wrapping_add(self.used.fetch_update(Relaxed, Relaxed, claim).ok()?);
        Some(start.map_addr(|address| address.next_multiple_of(layout.align())))
    }

    #[inline]
    fn is_reserve(&self, block: *mut u8) -> bool {
        block.addr().wrapping_sub(self.reserve.get().addr()) < RESERVE
    }
}

// SAFETY: a block of the reserve is aligned, large enough and never given out again. Every other
// block is mimalloc's, and only those are passed back to it.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that mimalloc needs.
        self.take(layout).unwrap_or_else(|| unsafe { MiMalloc.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as for `alloc`.
        self.take(layout).unwrap_or_else(|| unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if !self.is_reserve(block) {
            // SAFETY: it is not the reserve's, so mimalloc gave it out.
            unsafe { MiMalloc.dealloc(block, layout) }
        }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises that `size` makes a layout with this alignment. A block that is
        // not the reserve's is mimalloc's, and a new block never overlaps a live one.
        unsafe {
            if !self.is_reserve(block) {
                return MiMalloc.realloc(block, layout, size);
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
            }
            moved
        }
    }
}
