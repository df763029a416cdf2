//! Where the cycles of waves went, in parts that add up to the whole.

use std::collections::BTreeMap;

use serde::Serialize;
use wavelens_decode::Category;

use super::code::Role;
use super::program::Op;
use super::rows::{Slot, Table, Time};
use super::{Counter, Wait};

/// What a wave does in a cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "String")]
#[non_exhaustive]
pub enum Activity {
    /// It issues an instruction; from gfx10 on, it may also be executing one.
    Issue,
    /// The matrix unit does not accept its instruction yet.
    MatrixStall,
    /// Likewise the VALU.
    ValuStall,
    /// Likewise the pipe to vector memory.
    MemoryStall,
    /// Likewise LDS.
    LdsStall,
    /// Likewise the scalar unit.
    ScalarStall,
    /// It stalls on any other instruction, or sleeps.
    OtherStall,
    /// It waits for operations on a counter.
    Wait(Counter),
    /// It is in a wait that has nothing to wait for, or whose counter the capture does not tell.
    OtherWait,
    /// It is in a barrier.
    Barrier,
    /// It is in an `s_nop`.
    Nop,
    /// It has no instruction to issue: at its start, after a jump, or behind a dependency.
    Idle,
    /// It is in `s_endpgm` or after it, while its stores finish.
    Exit,
}

impl Activity {
    /// A few words for people.
    pub fn label(self) -> String {
        let label = match self {
            Activity::Issue => "issue",
            Activity::MatrixStall => "matrix stall",
            Activity::ValuStall => "VALU stall",
            Activity::MemoryStall => "memory stall",
            Activity::LdsStall => "LDS stall",
            Activity::ScalarStall => "scalar stall",
            Activity::OtherStall => "other stall",
            Activity::Wait(counter) => return format!("{} wait", counter.name()),
            Activity::OtherWait => "other wait",
            Activity::Barrier => "barrier",
            Activity::Nop => "s_nop",
            Activity::Idle => "idle",
            Activity::Exit => "exit",
        };
        label.to_owned()
    }
}

/// A stable name for programs, such as `valu_stall` or `vmcnt_wait`.
impl From<Activity> for String {
    fn from(activity: Activity) -> String {
        activity.label().to_lowercase().replace(' ', "_")
    }
}

/// The cycles of one activity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Part {
    /// The activity.
    pub activity: Activity,
    /// Its cycles.
    pub cycles: u64,
    /// Those in which the wave's SIMD did no other work.
    pub exposed_cycles: Option<u64>,
}

#[derive(Debug, Default)]
pub(super) struct Ledger(BTreeMap<Activity, Time>);

impl Ledger {
    /// Those of `slots` that the kernel hit.
    pub(super) fn of(
        table: &Table<'_>,
        charges: &Charges<'_>,
        slots: impl Iterator<Item = usize>,
    ) -> Ledger {
        let mut ledger = Ledger::default();
        for (index, slot) in slots.filter_map(|index| Some((index, table.slots.get(&index)?))) {
            let charged = charges.get(&index).copied().into_iter().flatten();
            ledger.add_slot(&table.program.ops[index], slot, charged);
        }
        ledger
    }

    /// One for each slot of a kernel.
    pub(super) fn each_slot<'a>(
        table: &'a Table<'_>,
        waits: &'a [Wait],
    ) -> impl Iterator<Item = (usize, Ledger)> {
        let charges = charges(waits);
        table
            .slots
            .keys()
            .map(move |slot| (*slot, Ledger::of(table, &charges, [*slot].into_iter())))
    }

    /// `charged` are the parts of a wait that went to each counter.
    pub(super) fn add_slot<'a>(
        &mut self,
        op: &Op,
        slot: &Slot,
        charged: impl IntoIterator<Item = (&'a Counter, &'a u64)>,
    ) {
        self.add(Activity::Idle, slot.idle);
        let (own, mut left) = (slot.own(), slot.own().cycles);
        for (counter, cycles) in charged {
            self.add(Activity::Wait(*counter), own.portion(left.min(*cycles)));
            left = left.saturating_sub(*cycles);
        }
        let stall = match (op.role, op.category) {
            (Role::Wait(_), _) => return self.add(Activity::OtherWait, own.portion(left)),
            (Role::Barrier, _) => return self.add(Activity::Barrier, own),
            (Role::Nop, _) => return self.add(Activity::Nop, own),
            (Role::End, _) => return self.add(Activity::Exit, own),
            (_, Category::Immed | Category::Message) if !op.is_matched() => {
                return self.add(Activity::OtherWait, own);
            }
            (Role::Matrix, _) => Activity::MatrixStall,
            (_, Category::Valu) => Activity::ValuStall,
            (_, Category::Vmem | Category::Flat) => Activity::MemoryStall,
            (_, Category::Lds) => Activity::LdsStall,
            (_, Category::Salu | Category::Smem) => Activity::ScalarStall,
            _ => Activity::OtherStall,
        };
        self.add(stall, slot.stall);
        self.add(Activity::Issue, slot.busy);
    }

    pub(super) fn add(&mut self, activity: Activity, time: Time) {
        if time.cycles > 0 {
            let sum = self.0.entry(activity).or_default();
            *sum = *sum + time;
        }
    }

    pub(super) fn time(&self, activity: Activity) -> Time {
        self.0.get(&activity).copied().unwrap_or_default()
    }

    pub(super) fn total(&self) -> Time {
        self.0.values().copied().sum()
    }

    pub(super) fn parts(&self, exposure_is_known: bool) -> Vec<Part> {
        let part = |(activity, time): (&Activity, &Time)| Part {
            activity: *activity,
            cycles: time.cycles,
            exposed_cycles: exposure_is_known.then_some(time.exposed),
        };
        self.0.iter().map(part).collect()
    }
}

/// By the row of a wait, its cycles for each counter.
pub(super) type Charges<'a> = BTreeMap<usize, &'a BTreeMap<Counter, u64>>;

pub(super) fn charges(waits: &[Wait]) -> Charges<'_> {
    waits.iter().map(|wait| (wait.site.row.index(), &wait.cycles_by_counter)).collect()
}
