//! The time after a wave's last instruction, and what it waits for then.

use std::collections::BTreeMap;

use serde::Serialize;
use wavelens_machine::{Traits, Unit};

use super::rows::Table;
use super::{Activity, Part, Site, Wait, ratio};

const STORES_LISTED: usize = 4;

/// A wave ends only when memory has answered all that it sent. It keeps its slot until then.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Exit {
    /// The waves' time in `s_endpgm` and after it.
    pub cycles: u64,
    /// The same for one wave.
    pub mean_cycles: f64,
    /// The stores and atomics of a wave that no wait proved finished.
    pub mean_open_stores: f64,
    /// The last few of them.
    pub stores: Vec<Site>,
}

pub(super) fn of(table: &Table<'_>, parts: &[Part], waits: &[Wait], waves: u64) -> Option<Exit> {
    let cycles = parts.iter().find(|part| part.activity == Activity::Exit)?.cycles;
    let mut retired = BTreeMap::<_, u64>::new();
    for each in waits.iter().flat_map(|wait| &wait.operations) {
        *retired.entry((each.site.row.index(), each.counter)).or_default() += each.retired;
    }
    let open = table.rows().filter_map(|(row, _, slot)| {
        let one = table.instruction(row);
        let is_sent = one.unit == Unit::VectorMemory && one.has(Traits::STORE | Traits::ATOMIC);
        let counter = one.access.filter(|_| is_sent)?.queue.0;
        let open = slot.hits.saturating_sub(retired.get(&(row, counter)).copied().unwrap_or(0));
        (open > 0).then_some((row, open))
    });
    let open: Vec<_> = open.collect();
    (table.has_waves && table.rows().next().is_some()).then(|| Exit {
        cycles,
        mean_cycles: ratio(cycles, waves),
        mean_open_stores: ratio(open.iter().map(|(_, open)| open).sum(), waves),
        stores: open.iter().rev().take(STORES_LISTED).map(|(row, _)| table.site(*row)).collect(),
    })
}
