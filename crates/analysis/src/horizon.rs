//! Lets a second pass over an engine know how far back the deliveries still to come can reach.
//!
//! Waves come as they end, so nothing else tells an analysis when it has seen all that ran at some
//! time, and may forget it.

use wavelens_decode::Record;

/// A stretch is closed after this many instructions, or before a gap of this many cycles.
const STRETCH_INSTRUCTIONS: usize = 4096;
const STRETCH_CYCLES: u64 = 1 << 20;

/// What the first pass notes: the deliveries of waves and of other-SIMD records, in stretches.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Horizon {
    stretches: Vec<Stretch>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Stretch {
    deliveries: usize,
    instructions: usize,
    earliest: i64,
}

impl Horizon {
    pub(crate) fn note(&mut self, record: Record<'_>) {
        let (earliest, instructions) = match record {
            Record::Wave(wave) => (wave.begin, wave.instructions.len()),
            Record::OtherSimd(all) => {
                (all.iter().map(|one| one.time).min().unwrap_or(i64::MAX), all.len())
            }
            _ => return,
        };
        match self.stretches.last_mut() {
            Some(last)
                if last.instructions < STRETCH_INSTRUCTIONS
                    && last.earliest.abs_diff(earliest) < STRETCH_CYCLES =>
            {
                last.deliveries += 1;
                last.instructions += instructions;
                last.earliest = last.earliest.min(earliest);
            }
            _ => self.stretches.push(Stretch { deliveries: 1, instructions, earliest }),
        }
    }

    /// For each delivery in turn, a time before which neither it nor a later one has anything.
    pub(crate) fn times(&self) -> impl Iterator<Item = i64> + use<> {
        let mut stretches = self.stretches.clone();
        for index in (1..stretches.len()).rev() {
            stretches[index - 1].earliest =
                stretches[index - 1].earliest.min(stretches[index].earliest);
        }
        stretches.into_iter().flat_map(|each| std::iter::repeat_n(each.earliest, each.deliveries))
    }
}
