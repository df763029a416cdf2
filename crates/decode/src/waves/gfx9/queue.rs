//! A first-in first-out list that is cheaper than a ring while it stays short.

#[derive(Default)]
pub(super) struct Queue<T> {
    items: Vec<T>,
    /// Items before this have been taken.
    front: usize,
}

impl<T: Copy> Queue<T> {
    #[inline(always)]
    pub fn push(&mut self, item: T) {
        if self.items.len() == self.items.capacity() {
            self.make_room();
        }
        self.items.push(item);
    }

    #[cold]
    fn make_room(&mut self) {
        self.items.drain(..std::mem::take(&mut self.front));
        self.items.reserve(self.items.len().max(32));
    }

    #[inline(always)]
    pub fn pop_if(&mut self, wanted: impl Fn(T) -> bool) -> Option<T> {
        let item = self.items.get(self.front).copied().filter(|&item| wanted(item))?;
        self.front += 1;
        Some(item)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.front == self.items.len()
    }

    pub fn waiting(&self) -> &[T] {
        &self.items[self.front..]
    }
}
