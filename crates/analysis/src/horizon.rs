//! Lets a second pass over an engine know how far back the deliveries still to come can reach.
//!
//! Waves come as they end, so nothing else tells an analysis when it has seen all that ran at some
//! time, and may forget it.

use wavelens_decode::Record;

/// A stretch is closed after this many instructions, or before a gap of this many cycles.
const STRETCH_INSTRUCTIONS: usize = 4096;
const STRETCH_CYCLES: u64 = 1 << 20;

/// What the first pass notes of the waves, and apart from them of the other-SIMD records: how the
/// two interleave depends on how the trace was cut.
#[derive(Clone, Debug, Default)]
pub(crate) struct Horizon([Vec<Stretch>; 2]);

/// The stretches depend on the cuts too, so only what they cover is compared.
impl PartialEq for Horizon {
    fn eq(&self, other: &Horizon) -> bool {
        let records = |all: &Vec<Stretch>| all.iter().map(|stretch| stretch.records).sum::<usize>();
        self.0.iter().map(records).eq(other.0.iter().map(records))
    }
}

impl Eq for Horizon {}

#[derive(Clone, Copy, Debug)]
struct Stretch {
    records: usize,
    instructions: usize,
    earliest: i64,
}

/// The list that a delivery belongs to, and the delivery as a stretch.
fn stretch_of(record: Record<'_>) -> Option<(usize, Stretch)> {
    match record {
        Record::Wave(wave) => Some((
            0,
            Stretch { records: 1, instructions: wave.instructions.len(), earliest: wave.begin },
        )),
        Record::OtherSimd(all) => {
            let earliest = all.iter().map(|one| one.time).min()?;
            Some((1, Stretch { records: all.len(), instructions: all.len(), earliest }))
        }
        _ => None,
    }
}

impl Horizon {
    pub(crate) fn note(&mut self, record: Record<'_>) {
        let Some((list, new)) = stretch_of(record) else { return };
        match self.0[list].last_mut() {
            Some(last)
                if last.instructions < STRETCH_INSTRUCTIONS
                    && last.earliest.abs_diff(new.earliest) < STRETCH_CYCLES =>
            {
                last.records += new.records;
                last.instructions += new.instructions;
                last.earliest = last.earliest.min(new.earliest);
            }
            _ => self.0[list].push(new),
        }
    }

    /// Goes on with what a later part of the trace noted, on a clock that is `shift` behind.
    pub(crate) fn append(&mut self, later: Horizon, shift: i64) {
        let shifted = |one: Stretch| Stretch { earliest: one.earliest.wrapping_add(shift), ..one };
        self.0
            .iter_mut()
            .zip(later.0)
            .for_each(|(all, more)| all.extend(more.into_iter().map(shifted)));
    }

    /// No wave has more.
    pub(crate) fn most_wave_instructions(&self) -> usize {
        self.0[0].iter().map(|stretch| stretch.instructions).max().unwrap_or(0)
    }

    pub(crate) fn outlook(&self) -> Outlook {
        Outlook(self.0.clone().map(|mut stretches| {
            stretches.reverse();
            let mut earliest = i64::MAX;
            for stretch in &mut stretches {
                earliest = earliest.min(stretch.earliest);
                stretch.earliest = earliest;
            }
            stretches
        }))
    }
}

/// The stretches that the second pass has yet to see, the next one last.
#[derive(Debug)]
pub(crate) struct Outlook([Vec<Stretch>; 2]);

impl Outlook {
    /// Takes each delivery in turn, and gives a time before which neither it nor a later one has
    /// anything.
    pub(crate) fn before(&mut self, record: Record<'_>) -> Option<i64> {
        let (list, Stretch { mut records, .. }) = stretch_of(record)?;
        self.0[list].last()?;
        let horizon = self.0.iter().filter_map(|all| Some(all.last()?.earliest)).min();
        while let Some(done) = self.0[list].pop_if(|next| next.records <= records) {
            records -= done.records;
        }
        self.0[list].last_mut().into_iter().for_each(|next| next.records -= records);
        horizon
    }
}
