//! Adds exposed cycles to the costs of a profile.

use std::collections::BTreeMap;

use super::RowFigures;
use crate::{Breakdown, KernelProfile, Listing};

impl Breakdown {
    /// Adds the exposed cycles of instructions, lines or functions, from the rows of the kernel's
    /// explanation. Totals have none.
    pub fn with_exposed(
        mut self,
        kernel: &KernelProfile,
        listing: &Listing,
        rows: &[RowFigures],
    ) -> Breakdown {
        let mut exposed = BTreeMap::<_, u64>::new();
        for RowFigures { site, exposed_cycles, .. } in rows {
            let subject = self.grouping.subject_of(kernel, listing, site.row);
            let Some((subject, cycles)) = subject.zip(*exposed_cycles) else { return self };
            *exposed.entry(subject).or_default() += cycles;
        }
        for entry in self.entries.iter_mut().filter(|_| !rows.is_empty()) {
            entry.exposed = Some(exposed.get(&entry.subject).copied().unwrap_or(0));
        }
        self
    }
}
