//! Decompressing on a thread of its own, while the caller parses.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread::JoinHandle;

const BLOCK_BYTES: usize = 1 << 18;
const BLOCKS_AHEAD: usize = 4;

pub(super) struct ReadAhead {
    /// An empty block marks the end. `None` after it.
    blocks: Option<Receiver<io::Result<Vec<u8>>>>,
    block: Cursor<Vec<u8>>,
    thread: Option<JoinHandle<()>>,
}

impl ReadAhead {
    pub fn new(mut source: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, blocks) = sync_channel(BLOCKS_AHEAD);
        let thread = std::thread::Builder::new().spawn(move || {
            loop {
                let mut block = Vec::with_capacity(BLOCK_BYTES);
                let result = (&mut source).take(BLOCK_BYTES as u64).read_to_end(&mut block);
                let is_last = !matches!(result, Ok(1..));
                if sender.send(result.map(|_| block)).is_err() || is_last {
                    return;
                }
            }
        })?;
        Ok(Self { blocks: Some(blocks), block: Cursor::default(), thread: Some(thread) })
    }
}

impl Read for ReadAhead {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.block.position() == self.block.get_ref().len() as u64
            && let Some(blocks) = &self.blocks
        {
            self.block = Cursor::new(blocks.recv().map_err(io::Error::other)??);
            self.blocks.take_if(|_| self.block.get_ref().is_empty());
        }
        self.block.read(buffer)
    }
}

impl Drop for ReadAhead {
    /// Waits for the thread, so that no progress is reported after the reader is gone.
    fn drop(&mut self) {
        self.blocks = None;
        self.thread.take().map(JoinHandle::join);
    }
}
