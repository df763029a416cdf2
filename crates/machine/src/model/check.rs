//! Whether an edit keeps the dependences between registers.

use std::collections::BTreeSet;

use super::edit::Edit;
use super::op::{Kind, Op};
use super::workload::{Step, Workload};
use crate::{Conflict, Counter, Register, Unit};

/// Why an edit cannot be made. Instructions are named by their rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// The first of these must stay before the second.
    Order([usize; 2], Conflict),
    /// The first would be gone, and the second reads its result.
    Needed([usize; 2], Register),
    /// The second would use a register that the first, a load, may not have written yet.
    InFlight([usize; 2], Register),
    /// This branch would be crossed, moved or removed.
    Branch(usize),
    /// No wave would be changed.
    NeverApplies,
}

impl Workload<'_> {
    pub(super) fn check_order(&self, edit: &Edit) -> Result<(), Refusal> {
        match edit {
            Edit::Move { rows, before, is_up } => self.check_move(rows, *before, *is_up),
            Edit::Remove(rows) => self.check_removal(rows),
            Edit::Wait { row, .. } if !self.ops.iter().any(|op| op.is_among(&[*row])) => {
                Err(Refusal::NeverApplies)
            }
            _ => Ok(()),
        }
    }

    fn check_move(&self, rows: &[usize], before: usize, is_up: bool) -> Result<(), Refusal> {
        let mut result = Err(Refusal::NeverApplies);
        for path in &self.paths {
            // Without a branch on the way, one execution of a row stands for all.
            let mut seen = BTreeSet::new();
            self.each_move(path, rows, before, is_up, |from, to| {
                let moved = &self.ops[path[from].op()];
                if seen.insert(moved.row) && matches!(result, Ok(()) | Err(Refusal::NeverApplies)) {
                    let crossed = if is_up { &path[to..from] } else { &path[from + 1..to] };
                    result = self.check_crossing(moved, crossed, rows, is_up);
                }
            });
        }
        result
    }

    fn check_crossing(
        &self,
        moved: &Op,
        crossed: &[Step],
        rows: &[usize],
        is_up: bool,
    ) -> Result<(), Refusal> {
        let crossed = crossed.iter().map(|step| &self.ops[step.op()]);
        let mut crossed: Vec<_> =
            crossed.filter(|op| op.is_instruction() && !op.is_among(rows)).collect();
        if is_up {
            crossed.reverse();
        }
        for other in crossed {
            let [earlier, later] =
                if is_up { [other, moved] } else { [moved, other] }.map(|op| op.row as usize);
            if let Some(conflict) = self.code[earlier].conflict_with(&self.code[later]) {
                return Err(Refusal::Order([earlier, later], conflict));
            }
            if let Some(branch) = [moved, other].into_iter().find(|op| op.kind == Kind::Branch) {
                return Err(Refusal::Branch(branch.row as usize));
            }
        }
        Ok(())
    }

    fn check_removal(&self, rows: &[usize]) -> Result<(), Refusal> {
        let mut removed = self.ops.iter().filter(|op| op.is_among(rows)).peekable();
        removed.peek().ok_or(Refusal::NeverApplies)?;
        if let Some(branch) = removed.find(|op| op.kind == Kind::Branch) {
            return Err(Refusal::Branch(branch.row as usize));
        }
        for path in &self.paths {
            let mut lost = vec![None; Register::COUNT];
            for op in path.iter().map(|step| &self.ops[step.op()]).filter(|op| op.is_instruction())
            {
                let (row, is_gone) = (op.row as usize, op.is_among(rows));
                let mut reads = self.code[row].reads.iter().flat_map(|read| read.registers());
                let needed = reads.find_map(|register| Some((lost[register.index()]?, register)));
                if let Some((producer, register)) = needed.filter(|_| !is_gone) {
                    return Err(Refusal::Needed([producer, row], register));
                }
                for write in &self.code[row].writes {
                    lost[write.indexes()].fill(is_gone.then_some(row));
                }
            }
        }
        Ok(())
    }

    /// Finds a use of a load in flight that `original` does not have.
    pub(super) fn check_loads_in_flight(&self, original: &Workload<'_>) -> Result<(), Refusal> {
        let known = original.early_uses();
        let new = self.early_uses().into_iter().find(|early| !known.contains(early));
        new.map_or(Ok(()), |(rows, register)| Err(Refusal::InFlight(rows, register)))
    }

    /// Each load with an instruction that can use its register before a wait has covered it.
    fn early_uses(&self) -> BTreeSet<([usize; 2], Register)> {
        let mut found = BTreeSet::new();
        for path in &self.paths {
            // For each counter, and for accesses in order or not: those issued and those covered.
            let mut counts = [[[0usize; 2]; 2]; Counter::ALL.len()];
            let mut loads: Vec<Option<(usize, usize, usize, usize)>> = vec![None; Register::COUNT];
            for op in path.iter().map(|step| &self.ops[step.op()]).filter(|op| op.is_instruction())
            {
                if let Kind::Wait(limits) = op.kind {
                    for (counter, left) in limits.each() {
                        let [any_order, in_order] = &mut counts[counter as usize];
                        in_order[1] = in_order[1].max(in_order[0].saturating_sub(left));
                        any_order[1] = if left == 0 { any_order[0] } else { any_order[1] };
                    }
                    continue;
                }
                let (row, instruction) = (op.row as usize, &self.code[op.row as usize]);
                // A later load into the same register finishes later.
                let is_load = matches!(instruction.unit, Unit::VectorMemory | Unit::Lds);
                let writes = instruction.writes.iter().copied().filter(|_| !is_load);
                for register in instruction.sources().chain(writes).flat_map(|one| one.registers())
                {
                    if let Some((load, counter, order, number)) = loads[register.index()]
                        && number > counts[counter][order][1]
                    {
                        found.insert(([load, row], register));
                    }
                }
                let mut load = None;
                for (counter, is_ordered) in op.counters.into_iter().flatten() {
                    let (counter, order) = (usize::from(counter), usize::from(is_ordered));
                    counts[counter][order][0] += 1;
                    load = load.or(Some((row, counter, order, counts[counter][order][0])));
                }
                instruction.writes.iter().for_each(|write| loads[write.indexes()].fill(load));
            }
        }
        found
    }
}
