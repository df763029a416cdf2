//! The limits of waits after an edit.

use rustc_hash::FxHashMap;

use super::op::{Boundary, Kind, Op};
use super::workload::{Step, Workload};
use crate::{Counter, Limits, Register};

impl<'a> Workload<'a> {
    /// The steps at the places `order` of a path, with each wait counted again so that it waits
    /// for what it did before.
    pub(super) fn recount(
        &self,
        path: &[Step],
        order: &[u32],
        into: &mut Workload<'a>,
        waits: &mut Waits,
    ) -> Vec<Step> {
        let ordered = |op: &Op| op.counters.into_iter().flatten().filter(|(_, ordered)| *ordered);
        let mut old: [Vec<u32>; Counter::ALL.len()] = Default::default();
        let mut has_unordered = [false; Counter::ALL.len()];
        // For each wait and counter, the place of the newest access that it waits for.
        let mut awaited = FxHashMap::default();
        for (place, op) in path.iter().map(|step| &self.ops[step.op()]).enumerate() {
            for (counter, is_ordered) in op.counters.into_iter().flatten() {
                old[usize::from(counter)].extend(is_ordered.then_some(place as u32));
                has_unordered[usize::from(counter)] |= !is_ordered;
            }
            let Kind::Wait(limits) = op.kind else { continue };
            for (counter, left) in limits.each() {
                let all = &old[counter as usize];
                if left > 0 || !std::mem::take(&mut has_unordered[counter as usize]) {
                    let newest = all.len().checked_sub(left + 1).map(|index| all[index]);
                    awaited.extend(newest.map(|newest| ((place as u32, counter), newest)));
                }
            }
        }
        let mut new: [Vec<u32>; Counter::ALL.len()] = Default::default();
        let step = |place: &u32| {
            let step = path[*place as usize];
            let op = &self.ops[step.op()];
            ordered(op).for_each(|(counter, _)| new[usize::from(counter)].push(*place));
            let Kind::Wait(before) = op.kind else { return step };
            let mut limits = before;
            for (counter, _) in before.each() {
                let Some(newest) = awaited.get(&(*place, counter)) else { continue };
                let recent = new[counter as usize].iter().rev().take(MOST_LEFT);
                limits.set(counter, Some(recent.take_while(|place| *place > newest).count() as u8));
            }
            if limits == before { step } else { waits.step(into, step, limits) }
        };
        order.iter().map(step).collect()
    }

    pub(super) fn load_ahead(
        &self,
        path: &[Step],
        number: usize,
        into: &mut Workload<'a>,
        waits: &mut Waits,
    ) -> Vec<Step> {
        let (mut so_far, mut per_iteration) = ([0; Counter::ALL.len()], [0; Counter::ALL.len()]);
        let step = |step: &Step| {
            let op = &self.ops[step.op()];
            match op.kind {
                Kind::Mark(marked, boundary) if marked as usize == number => {
                    let last = std::mem::take(&mut so_far);
                    per_iteration = if boundary == Boundary::Again { last } else { [0; _] };
                }
                Kind::Memory => op.counters[0]
                    .iter()
                    .for_each(|(counter, _)| so_far[usize::from(*counter)] += 1),
                Kind::Wait(before) => {
                    let mut limits = before;
                    for (counter, left) in before.each() {
                        let left = MOST_LEFT.min(left + per_iteration[counter as usize]);
                        limits.set(counter, Some(left as u8));
                    }
                    return waits.step(into, *step, limits);
                }
                _ => {}
            }
            *step
        };
        path.iter().map(step).collect()
    }

    pub(super) fn wait_later(
        &self,
        path: &[Step],
        rows: &[usize],
        counter: Counter,
        into: &mut Workload<'a>,
        waits: &mut Waits,
    ) -> Vec<Step> {
        // For each register, how many accesses had been issued when the load into it was.
        let (mut loads, mut issued, mut covered) = (vec![0; Register::COUNT], 0usize, 0);
        let (mut steps, mut put_off) = (Vec::with_capacity(path.len()), None);
        for step in path {
            let op = &self.ops[step.op()];
            let instruction = &self.code[op.row as usize];
            match op.kind {
                Kind::Mark(..) => {}
                Kind::Wait(mut limits) if op.is_among(rows) => {
                    limits.set(counter, None);
                    put_off = Some(*step);
                    steps.extend((limits != Limits::NONE).then(|| waits.step(into, *step, limits)));
                    continue;
                }
                Kind::Wait(limits) => {
                    covered =
                        covered.max(issued.saturating_sub(limits.get(counter).unwrap_or(issued)))
                }
                _ => {
                    let is_counted = op.counters[0].is_some_and(|(own, _)| own == counter as u8);
                    let writes = instruction.writes.iter().copied().filter(|_| !is_counted);
                    let needed = instruction
                        .sources()
                        .chain(writes)
                        .flat_map(|one| &loads[one.indexes()])
                        .max();
                    if let Some((needed, wait)) =
                        needed.copied().filter(|needed| *needed > covered).zip(put_off)
                    {
                        let mut limits = Limits::NONE;
                        limits.set(counter, Some(MOST_LEFT.min(issued - needed) as u8));
                        steps.push(waits.step(into, wait, limits));
                        covered = needed;
                    }
                    issued += usize::from(is_counted);
                    instruction.writes.iter().for_each(|write| {
                        loads[write.indexes()].fill(if is_counted { issued } else { 0 })
                    });
                }
            }
            steps.push(*step);
        }
        steps
    }
}

/// The highest limit that a wait can have.
const MOST_LEFT: usize = 62;

/// The ops of waits with changed limits, by the op that they replace.
#[derive(Default)]
pub(super) struct Waits(FxHashMap<usize, Vec<(Limits, Step)>>);

impl Waits {
    pub(super) fn step(&mut self, workload: &mut Workload<'_>, old: Step, limits: Limits) -> Step {
        let known = self.0.entry(old.op()).or_default();
        if let Some((_, step)) = known.iter().find(|(other, _)| *other == limits) {
            return *step;
        }
        let step = workload.add_op(Op { kind: Kind::Wait(limits), ..workload.ops[old.op()] });
        known.push((limits, step));
        step
    }
}
