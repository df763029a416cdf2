//! When each pipe of one SIMD is busy, as one bit for each cycle.
//!
//! Work that meets a busy pipe queues behind it. Here it takes the first free bits from its start
//! on, which gives the same runs in whatever order it comes: nothing needs sorting.

use std::ops::Range;

use crate::explain::pipes::Pipe;

/// Bounds the memory where one wave lives for very long, or times are damaged.
pub(super) const LONGEST_CYCLES: u64 = 1 << 28;
const WORD_CYCLES: u64 = u64::BITS as u64;

/// 64 cycles of the matrix unit, the VALU, the memory pipe and the scalar unit.
pub(super) type Word = [u64; 4];

/// The cycles of `word` that are busy in any of `pipes`, which has all bits set for each.
#[inline(always)]
pub(super) fn union(word: &Word, pipes: &Word) -> u64 {
    (0..4).fold(0, |all, pipe| all | word[pipe] & pipes[pipe])
}

/// The index of the one word that holds all the `cycles` from `start` on, and their bits in it.
#[inline(always)]
fn in_one_word(start: u64, cycles: u64) -> Option<(usize, u64)> {
    let first = start % WORD_CYCLES;
    let last = (first + cycles).wrapping_sub(1);
    (last < WORD_CYCLES)
        .then(|| ((start / WORD_CYCLES) as usize, (2u64 << last).wrapping_sub(1 << first)))
}

#[derive(Debug, Default)]
pub(super) struct Busy {
    /// The time of the first bit.
    origin: i64,
    words: Vec<Word>,
    /// For each pipe, cycles known to be all taken, which spares a long queue being searched again.
    full: [Range<u64>; 4],
    has_matrix_work: bool,
}

impl Busy {
    /// The place of `time`, as the other methods take it.
    pub(super) fn offset(&self, time: i64) -> u64 {
        time.saturating_sub(self.origin).clamp(0, LONGEST_CYCLES as i64) as u64
    }

    /// Lets go of what lies before `time`. Offsets change.
    pub(super) fn forget_before(&mut self, time: i64) {
        let words = (self.offset(time) / WORD_CYCLES) as usize;
        if words >= self.words.len() {
            self.words.clear();
            (self.origin, self.full) = (time, Default::default());
        } else if 2 * words > self.words.len() {
            self.words.drain(..words);
            let cycles = words as u64 * WORD_CYCLES;
            self.origin += cycles as i64;
            for full in &mut self.full {
                *full = full.start.saturating_sub(cycles)..full.end.saturating_sub(cycles);
            }
        }
    }

    /// The pipes that can be busy at all, with all bits set for each.
    pub(super) fn pipes_in_use(&self) -> Word {
        [if self.has_matrix_work { u64::MAX } else { 0 }, u64::MAX, u64::MAX, u64::MAX]
    }

    /// Gives the matrix unit work that is ready at `start`.
    #[inline]
    pub(super) fn occupy_matrix(&mut self, start: u64, cycles: u64) {
        self.has_matrix_work = true;
        self.occupy(Pipe::Matrix as usize, start, cycles);
    }

    /// The same for any of the other three pipes, by its number.
    #[inline]
    pub(super) fn occupy(&mut self, pipe: usize, start: u64, cycles: u64) {
        if let Some((index, wanted)) = in_one_word(start, cycles)
            && let Some(word) = self.words.get_mut(index)
            && word[pipe] & wanted == 0
        {
            word[pipe] |= wanted;
        } else {
            self.queue(pipe, start, cycles);
        }
    }

    /// Marks the VALU as busy in just these cycles, as a trace of issues shows them. Gives how
    /// many of them were free, so that two instructions in one turn count once.
    #[inline]
    pub(super) fn mark_valu(&mut self, mut start: u64, cycles: u64) -> u64 {
        let (end, mut marked) = ((start + cycles).min(LONGEST_CYCLES), 0);
        while start < end {
            let (index, bit) = ((start / WORD_CYCLES) as usize, start % WORD_CYCLES);
            if index >= self.words.len() {
                self.words.resize(index + 64, Word::default());
            }
            let taken = (end - start).min(WORD_CYCLES - bit);
            let wanted = u64::MAX >> (WORD_CYCLES - taken) << bit;
            let word = &mut self.words[index][Pipe::Valu as usize];
            marked +=
                if *word & wanted == 0 { taken } else { (wanted & !*word).count_ones().into() };
            (*word, start) = (*word | wanted, start + taken);
        }
        marked
    }

    #[inline(never)]
    fn queue(&mut self, pipe: usize, start: u64, mut cycles: u64) {
        let full = self.full[pipe].clone();
        let (first, mut at) =
            if full.contains(&start) { (full.start, full.end) } else { (start, start) };
        while cycles > 0 && at < LONGEST_CYCLES {
            let (index, bit) = ((at / WORD_CYCLES) as usize, at % WORD_CYCLES);
            if index >= self.words.len() {
                self.words.resize(index + 64, Word::default());
            }
            let word = &mut self.words[index][pipe];
            let ahead = *word >> bit;
            if ahead & 1 == 1 {
                at += u64::from(ahead.trailing_ones());
                at = if full.contains(&at) { full.end } else { at };
                continue;
            }
            let taken = cycles.min(ahead.trailing_zeros().into()).min(WORD_CYCLES - bit);
            *word |= u64::MAX >> (WORD_CYCLES - taken) << bit;
            (at, cycles) = (at + taken, cycles - taken);
        }
        self.full[pipe] = first..at;
    }

    /// For each pipe, the 64 cycles from `start` on.
    #[inline(always)]
    pub(super) fn window(&self, start: u64) -> Option<Word> {
        let [low, high] = self.words.get((start / WORD_CYCLES) as usize..)?.first_chunk()?;
        let shift = start % WORD_CYCLES;
        Some(std::array::from_fn(|pipe| low[pipe] >> shift | high[pipe] << 1 << (63 - shift)))
    }

    /// How many cycles of `window` are busy in any of `pipes`, which has all bits set for each.
    #[inline(always)]
    pub(super) fn overlap(&self, window: Range<u64>, pipes: &Word) -> u64 {
        let end = window.end.min(self.words.len() as u64 * WORD_CYCLES);
        if window.start >= end {
            return 0;
        }
        let union = |word: &Word| union(word, pipes);
        let (first, last) =
            ((window.start / WORD_CYCLES) as usize, ((end - 1) / WORD_CYCLES) as usize);
        let (head, tail) = (u64::MAX << (window.start % 64), u64::MAX >> (63 - (end - 1) % 64));
        if first == last {
            return (union(&self.words[first]) & head & tail).count_ones().into();
        }
        let mut cycles = u64::from((union(&self.words[first]) & head).count_ones());
        for word in &self.words[first + 1..last] {
            cycles += u64::from(union(word).count_ones());
        }
        cycles + u64::from((union(&self.words[last]) & tail).count_ones())
    }

    /// The same as [`overlap`](Self::overlap), if one word holds all of `window`.
    #[inline(always)]
    pub(super) fn short_overlap(&self, window: Range<u64>, pipes: &Word) -> Option<u64> {
        let (index, bits) = in_one_word(window.start, window.end - window.start)?;
        Some((union(self.words.get(index)?, pipes) & bits).count_ones().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_in_any_order_gives_the_runs_of_sorted_work() {
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let longest = random.u64(2..150);
            let mut work: Vec<_> =
                (0..40).map(|_| (random.u64(..2000), random.u64(..longest))).collect();
            let mut busy = Busy::default();
            work.iter()
                .for_each(|(start, cycles)| busy.occupy(Pipe::Valu as usize, *start, *cycles));

            work.sort_unstable();
            let (mut expected, mut end) = (vec![0; 9000], 0);
            for (start, cycles) in work {
                end = end.max(start) + cycles;
                expected[(end - cycles) as usize..end as usize].fill(1);
            }
            for _ in 0..50 {
                let start = random.usize(..3000);
                let end = start + random.usize(..300);
                let found = busy.overlap(start as u64..end as u64, &[0, u64::MAX, 0, 0]);
                assert_eq!(found, expected[start..end].iter().sum::<u64>(), "seed {seed}");
                let short = busy.short_overlap(start as u64..end as u64, &[0, u64::MAX, 0, 0]);
                assert!(short.is_none_or(|short| short == found), "seed {seed}");
            }
        }
    }
}
