//! Which wave is next: the earliest, then the one of highest priority, then the oldest.

const SLOT_BITS: u32 = 7;
const AGE_BITS: u32 = 20;
/// Above the two bits of the priority. It is clear for a wave that has waited for a shared bus.
const UNQUEUED: u64 = 1 << (SLOT_BITS + AGE_BITS + 2);
const TIME_SHIFT: u32 = SLOT_BITS + AGE_BITS + 3;
const NEVER: u64 = u64::MAX;

pub(super) const MOST_SLOTS: usize = 1 << SLOT_BITS;

/// A wave's place among those that are ready in the same cycle.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rank(u64);

impl Rank {
    pub(super) fn new(priority: u8, age: usize, slot: usize) -> Rank {
        let age = age.min((1 << AGE_BITS) - 1) as u64;
        Rank((u64::from(3 - priority) << AGE_BITS | age) << SLOT_BITS | slot as u64)
    }

    pub(super) fn slot(self) -> usize {
        self.0 as usize % MOST_SLOTS
    }
}

/// A tournament over the slots: node `n` holds the lesser of nodes `2n` and `2n + 1`.
/// Its depth is a constant, so that the way up is unrolled.
pub(super) struct Agenda<const DEPTH: u32> {
    nodes: [u64; 2 * MOST_SLOTS],
}

impl<const DEPTH: u32> Agenda<DEPTH> {
    pub(super) fn new() -> Self {
        Agenda { nodes: [NEVER; _] }
    }

    /// The cycle and the slot.
    #[inline]
    pub(super) fn next(&self) -> Option<(u64, usize)> {
        let first = self.nodes[1];
        (first != NEVER).then_some((first >> TIME_SHIFT, first as usize % MOST_SLOTS))
    }

    #[inline]
    pub(super) fn wake(&mut self, rank: Rank, cycle: u64) {
        self.set(rank, key(cycle) | UNQUEUED | rank.0);
    }

    /// The SIMDs take turns at what they share, so a wave that was refused goes before new ones.
    pub(super) fn wake_first(&mut self, rank: Rank, cycle: u64) {
        self.set(rank, key(cycle) | rank.0);
    }

    pub(super) fn park(&mut self, rank: Rank) {
        self.set(rank, NEVER);
    }

    #[inline]
    fn set(&mut self, rank: Rank, mut key: u64) {
        let mut node = (1 << DEPTH) + rank.0 as usize % (1 << DEPTH);
        for _ in 0..DEPTH {
            self.nodes[node] = key;
            key = key.min(self.nodes[node ^ 1]);
            node /= 2;
        }
        self.nodes[1] = key;
    }
}

/// A wave that would wake after 2³⁴ cycles never does, so that a run always ends.
#[inline]
fn key(cycle: u64) -> u64 {
    if cycle >> (64 - TIME_SHIFT) == 0 { cycle << TIME_SHIFT } else { NEVER }
}
