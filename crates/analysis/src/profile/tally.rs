//! Adds up waves per instruction, by rocprofv3's formulas.

use wavelens_decode::{Category, Pc, Wave};

use crate::Cost;
use crate::pc_table::{self, PcTable};

/// The cost of each address over the waves given to it. It needs no listing, file or thread:
///
/// ```no_run
/// use wavelens_analysis::Tally;
/// use wavelens_analysis::decode::{Decoder, NoCode, Options, Record};
///
/// # let (trace, mut code) = (Vec::new(), NoCode);
/// let mut tally = Tally::default();
/// Decoder::new(Options::default()).decode(&trace, &mut code, &mut |record| {
///     if let Record::Wave(wave) = record {
///         tally.add(wave);
///     }
/// })?;
/// for (pc, cost) in tally.by_address() {
///     println!("{:#x}: {} hits", pc.address, cost.hits);
/// }
/// # Ok::<(), wavelens_analysis::decode::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Tally {
    addresses: PcTable<Cost>,
    /// By category number.
    categories: [Cost; 16],
    unmatched: Cost,
}

impl Tally {
    /// Adds every instruction of a wave.
    pub fn add(&mut self, wave: &Wave<'_>) {
        let (mut busy_until, mut matched_until) = (wave.begin, wave.begin);
        let (mut key, mut page) = (Pc::UNKNOWN, self.addresses.page_mut(Pc::UNKNOWN));
        for instruction in wave.instructions {
            let (pc, cost) = (instruction.pc, Cost::of(instruction, &mut busy_until));
            self.categories[instruction.category() as usize % 16] += cost;
            if !pc.is_known() {
                self.unmatched += cost;
                continue;
            }
            if pc_table::page_key(pc) != key {
                (key, page) = (pc_table::page_key(pc), self.addresses.page_mut(pc));
            }
            // rocprofv3 counts the time of unmatched instructions as idle time of the next one.
            page[pc_table::slot(pc)] += Cost::of(instruction, &mut matched_until);
        }
    }

    /// Adds everything that `other` has seen.
    pub fn merge(&mut self, other: &Tally) {
        other.hit().for_each(|(pc, cost)| *self.addresses.at(pc) += cost);
        self.categories.iter_mut().zip(other.categories).for_each(|(sum, cost)| *sum += cost);
        self.unmatched += other.unmatched;
    }

    /// The addresses that were hit, in order.
    pub fn by_address(&self) -> Vec<(Pc, Cost)> {
        let mut costs: Vec<_> = self.hit().collect();
        costs.sort_unstable_by_key(|(pc, _)| *pc);
        costs
    }

    /// The categories that were hit, unmatched instructions included.
    pub fn by_category(&self) -> Vec<(Category, Cost)> {
        let numbered = (0..).zip(self.categories).filter(|(_, cost)| cost.hits > 0);
        numbered.filter_map(|(number, cost)| Some((Category::from_number(number)?, cost))).collect()
    }

    /// The instructions that have no address.
    pub fn unmatched(&self) -> Cost {
        self.unmatched
    }

    /// All instructions.
    pub fn total(&self) -> Cost {
        self.categories.into_iter().sum()
    }

    fn hit(&self) -> impl Iterator<Item = (Pc, Cost)> {
        self.addresses.slots().filter(|(_, cost)| cost.hits > 0)
    }
}
