//! A sparse table over dense ids that is filled and cleared for one word after another.

/// Looking up costs no hashing, and clearing costs only what was written.
pub(super) struct Sheet<T> {
    slots: Vec<u32>,
    /// The first stays blank, and stands for every id that has none.
    cells: Vec<T>,
    used: Vec<u32>,
}

impl<T: Default> Sheet<T> {
    pub fn new(ids: usize) -> Self {
        Self { slots: vec![0; ids], cells: vec![T::default()], used: Vec::new() }
    }

    #[inline(always)]
    pub fn get(&self, id: u32) -> &T {
        &self.cells[self.slots[id as usize] as usize]
    }

    #[inline(always)]
    pub fn entry(&mut self, id: u32) -> &mut T {
        let slot = &mut self.slots[id as usize];
        if *slot == 0 {
            *slot = self.cells.len() as u32;
            self.cells.push(T::default());
            self.used.push(id);
        }
        &mut self.cells[*slot as usize]
    }

    /// In order of first writing.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        self.used.iter().copied().zip(&self.cells[1..])
    }

    pub fn clear(&mut self) {
        self.used.drain(..).for_each(|id| self.slots[id as usize] = 0);
        self.cells.truncate(1);
    }
}
