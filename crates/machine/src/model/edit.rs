//! Changes to the paths of a workload.
//!
//! Where accesses move or go, each wait is counted again so that it waits for what it did before.

use rustc_hash::FxHashMap;

use super::check::Refusal;
use super::op::{Boundary, Kind, NO_LINE, Op};
use super::workload::{Step, Workload};
use crate::{Counter, Limits};

/// A change to the code. Instructions are named by their rows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// Gives a wait other limits.
    Wait {
        /// The wait.
        row: usize,
        /// What it waits for.
        limits: Limits,
    },
    /// Takes out the instructions with these rows, which are sorted.
    Remove(Vec<usize>),
    /// Moves instructions, in their order.
    Move {
        /// Their rows, sorted.
        rows: Vec<usize>,
        /// The instruction in front of which they go.
        before: usize,
        /// Whether that is its last execution before them, rather than its next.
        is_up: bool,
    },
    /// The waits of this loop leave the loads of one more iteration in flight.
    LoadAhead(usize),
    /// The later half of each workgroup passes one more barrier before this loop, and the other
    /// half one more after it.
    TakeTurns(usize),
    /// Takes out every barrier.
    NoBarriers,
    /// Takes out every other VALU instruction.
    HalfValu,
}

impl<'a> Workload<'a> {
    /// The workload after `edit`, unless that breaks a dependence between registers.
    pub fn edited(&self, edit: &Edit) -> Result<Workload<'a>, Refusal> {
        self.check_order(edit)?;
        let edited = self.edited_freely(edit);
        edited.check_loads_in_flight(self)?;
        Ok(edited)
    }

    /// The workload after `edit`, where the caller knows that other registers would do.
    pub fn edited_freely(&self, edit: &Edit) -> Workload<'a> {
        let mut edited = self.clone_without_paths();
        let mut waits = Waits::default();
        for path in &self.paths {
            let order = self.order_after(edit, path);
            let steps = match edit {
                Edit::Wait { row, limits } => {
                    let is_it = |step: Step| self.ops[step.op()].is_wait_at(*row);
                    let new = |step| {
                        if is_it(step) { waits.step(&mut edited, step, *limits) } else { step }
                    };
                    path.iter().copied().map(new).collect()
                }
                Edit::LoadAhead(number) => self.load_ahead(path, *number, &mut edited, &mut waits),
                _ => self.recount(path, &order, &mut edited, &mut waits),
            };
            edited.paths.push(steps);
        }
        match edit {
            Edit::TakeTurns(number) => edited.take_turns(*number),
            Edit::Move { rows, .. } => {
                let moved = edited.ops.iter_mut().filter(|op| op.is_among(rows));
                moved.for_each(|op| (op.needs_line, op.frees_line) = (NO_LINE + 1, NO_LINE));
            }
            _ => {}
        }
        edited
    }

    /// The places in `path` of the steps that remain, in their new order.
    fn order_after(&self, edit: &Edit, path: &[Step]) -> Vec<u32> {
        let op = |place: &u32| &self.ops[path[*place as usize].op()];
        let (mut order, mut is_kept): (Vec<_>, _) = ((0..path.len() as u32).collect(), false);
        match edit {
            Edit::Remove(rows) => order.retain(|place| !op(place).is_among(rows)),
            Edit::NoBarriers => order.retain(|place| op(place).kind != Kind::Barrier),
            Edit::HalfValu => order.retain(|place| {
                let is_valu =
                    matches!(op(place).kind, Kind::Valu(_) | Kind::Packed | Kind::Transcendental);
                is_kept ^= is_valu;
                is_kept || !is_valu
            }),
            Edit::Move { rows, before, is_up } => {
                let mut goals: Vec<_> = order.iter().map(|place| (*place, true)).collect();
                self.each_move(path, rows, *before, *is_up, |from, to| {
                    goals[from] = (to as u32, false)
                });
                order.sort_by_key(|place| goals[*place as usize]);
            }
            _ => {}
        }
        order
    }

    /// Calls `visit` with the place of each step that moves, and of the one that it goes before.
    pub(super) fn each_move(
        &self,
        path: &[Step],
        rows: &[usize],
        before: usize,
        is_up: bool,
        mut visit: impl FnMut(usize, usize),
    ) {
        let (mut goal, mut served) = (None, vec![None; rows.len()]);
        for turn in 0..path.len() {
            let place = if is_up { turn } else { path.len() - 1 - turn };
            let op = &self.ops[path[place].op()];
            if op.is_among(&[before]) {
                goal = Some(place);
            } else if op.is_instruction()
                && let Ok(index) = rows.binary_search(&(op.row as usize))
                && let Some(goal) = goal
                && served[index].replace(goal) != Some(goal)
            {
                visit(place, goal);
            }
        }
    }

    fn recount(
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

    fn load_ahead(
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

    fn take_turns(&mut self, number: usize) {
        let header = self.code.loops()[number].header as u32;
        let barrier = self.add_op(Op::barrier(self.code.target(), header));
        let with_barrier = |path: &Vec<Step>, at: Boundary| {
            let mut steps = Vec::with_capacity(path.len() + 1);
            for step in path {
                steps.extend(
                    (self.ops[step.op()].kind == Kind::Mark(number as u32, at)).then_some(barrier),
                );
                steps.push(*step);
            }
            steps
        };
        let halves = [Boundary::Leave, Boundary::Enter];
        let paths = self.paths.iter().flat_map(|path| halves.map(|at| with_barrier(path, at)));
        self.paths = paths.collect();
        for waves in &mut self.workgroups {
            let half = waves.len() / 2;
            for (place, path) in waves.iter_mut().enumerate() {
                *path = 2 * *path + usize::from(place >= half);
            }
        }
    }

    fn clone_without_paths(&self) -> Workload<'a> {
        let (ops, workgroups) = (self.ops.clone(), self.workgroups.clone());
        Workload { ops, workgroups, paths: Vec::new(), ..*self }
    }
}

/// The highest limit that a wait can have.
const MOST_LEFT: usize = 62;

/// The ops of waits with changed limits, by the op that they replace.
#[derive(Default)]
struct Waits(FxHashMap<usize, Vec<(Limits, Step)>>);

impl Waits {
    fn step(&mut self, workload: &mut Workload<'_>, old: Step, limits: Limits) -> Step {
        let known = self.0.entry(old.op()).or_default();
        if let Some((_, step)) = known.iter().find(|(other, _)| *other == limits) {
            return *step;
        }
        let step = workload.add_op(Op { kind: Kind::Wait(limits), ..workload.ops[old.op()] });
        known.push((limits, step));
        step
    }
}

impl Op {
    /// `rows` are sorted.
    pub(super) fn is_among(&self, rows: &[usize]) -> bool {
        self.is_instruction() && rows.binary_search(&(self.row as usize)).is_ok()
    }

    fn is_wait_at(&self, row: usize) -> bool {
        matches!(self.kind, Kind::Wait(_)) && self.row as usize == row
    }
}
