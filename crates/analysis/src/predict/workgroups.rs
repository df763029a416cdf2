//! The size of a capture's workgroups where no file states it, from the order of its launch alone.

use std::collections::BTreeMap;

/// How many waves started in runs of each length, with no wave's end in between.
#[derive(Clone, Debug, Default)]
pub(super) struct Starts(BTreeMap<usize, usize>);

impl Starts {
    /// Adds the begins and the ends of the waves of one compute unit.
    pub(super) fn add(&mut self, lives: &[[i64; 2]]) {
        let mut edges: Vec<_> =
            lives.iter().flat_map(|[begin, end]| [(*begin, true), (*end, false)]).collect();
        edges.sort_unstable();
        for run in edges.chunk_by(|one, next| one.1 == next.1).filter(|run| run[0].1) {
            *self.0.entry(run.len()).or_default() += run.len();
        }
    }

    /// A workgroup's waves start together, so most runs are multiples of its size. `None` if no
    /// size from 2 to `most` fits.
    pub(super) fn workgroup_waves(&self, most: usize) -> Option<usize> {
        let in_multiples = |size: usize| {
            self.0.iter().filter(|(run, _)| *run % size == 0).map(|(_, waves)| waves).sum::<usize>()
        };
        (2..=most).rfind(|size| 4 * in_multiples(*size) >= 3 * in_multiples(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_rounds_tell_two_workgroups_from_one() {
        // Two workgroups of four at first; then one takes the place of each that ends.
        let groups = [[0, 100], [10, 150], [110, 200], [160, 250], [210, 300]];
        let lives: Vec<_> = groups
            .iter()
            .flat_map(|[begin, end]| (0..4).map(move |wave| [begin + wave, end + wave]))
            .collect();
        let size = |lives| {
            let mut starts = Starts::default();
            starts.add(lives);
            starts.workgroup_waves(16)
        };
        assert_eq!([size(&lives), size(&lives[..8])], [Some(4), Some(8)]);
    }
}
