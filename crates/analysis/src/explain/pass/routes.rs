//! Groups whole waves by the way that they took through the code.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use wavelens_decode::Category;

use crate::ListedWave;
use crate::explain::WaveName;
use crate::explain::spread::Samples;

/// Where branches depend on data, each wave can have a way of its own. Beyond this many on one
/// engine, ways are told apart only by their length.
const MOST_ROUTES: usize = 256;

#[derive(Clone, Copy, Debug)]
pub(in crate::explain) struct RouteSums {
    pub instructions: Samples,
    pub cycles: Samples,
    pub first_wave: WaveName,
    /// The row of that wave's longest jump forward.
    pub longest_jump: Option<usize>,
}

/// By a hash of the set of forward jumps that a wave took. Trip counts do not change that.
#[derive(Debug, Default)]
pub(in crate::explain) struct Routes(pub FxHashMap<u64, RouteSums>);

/// Finds the route of one wave after another.
#[derive(Debug, Default)]
pub(super) struct Router {
    /// By row, the last wave that jumped forward there.
    jumpers: Vec<u64>,
}

impl Router {
    pub(super) fn add(
        &mut self,
        wave: &ListedWave<'_>,
        name: WaveName,
        life: u32,
        to: &mut Routes,
    ) {
        let (mut key, mut longest) = (0u64, None);
        let jumps =
            wave.instructions.iter().enumerate().filter(|(_, it)| it.category() == Category::Jump);
        for (index, _) in jumps {
            let Some([Some(from), Some(to)]) = wave.rows[index..].first_chunk() else { continue };
            let (row, Some(distance)) = (from.index(), to.index().checked_sub(from.index())) else {
                continue;
            };
            self.jumpers.resize(self.jumpers.len().max(row + 1), u64::MAX);
            if std::mem::replace(&mut self.jumpers[row], name.id) != name.id {
                key ^= FxBuildHasher.hash_one(row + 1);
                longest = longest.max(Some((distance, row)));
            }
        }
        let length = wave.instructions.len() as u32;
        if to.0.len() >= MOST_ROUTES && !to.0.contains_key(&key) {
            key = 1 + u64::from(length.leading_zeros());
        }
        let (instructions, cycles) = Default::default();
        let longest_jump = longest.map(|(_, row)| row);
        let sums = to.0.entry(key).or_insert(RouteSums {
            instructions,
            cycles,
            first_wave: name,
            longest_jump,
        });
        sums.instructions.add(length);
        sums.cycles.add(life);
    }
}

impl Routes {
    pub(super) fn merge(&mut self, other: Routes) {
        for (key, route) in other.0 {
            let merge = |sums: &mut RouteSums| {
                sums.instructions.merge(&route.instructions);
                sums.cycles.merge(&route.cycles);
            };
            self.0.entry(key).and_modify(merge).or_insert(route);
        }
    }
}
