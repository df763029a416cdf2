//! Changes to the paths of a workload.

use rustc_hash::FxHashMap;

use super::check::Refusal;
use super::op::{Boundary, Kind, Op};
use super::recount::Waits;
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
    /// Moves each instruction up, in front of the latest execution of another. Those with one goal get the
    /// order of this list.
    MoveUp(Vec<(usize, usize)>),
    /// Takes a counter out of waits, and waits for each of its loads just before its first use.
    WaitLater {
        /// The waits, sorted.
        rows: Vec<usize>,
        /// The counter.
        counter: Counter,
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
                Edit::WaitLater { rows, counter } => {
                    self.wait_later(path, rows, *counter, &mut edited, &mut waits)
                }
                _ => self.recount(path, &order, &mut edited, &mut waits),
            };
            edited.paths.push(steps);
        }
        if let Edit::TakeTurns(number) = edit {
            edited.take_turns(*number);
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
            Edit::MoveUp(pairs) => {
                let ranked =
                    pairs.iter().enumerate().map(|(rank, (row, goal))| (*row, (*goal, rank)));
                let goals: FxHashMap<_, _> = ranked.collect();
                let mut latest: FxHashMap<_, _> =
                    pairs.iter().map(|(_, goal)| (*goal, None)).collect();
                let key = |place: &u32| {
                    let row = Some(op(place).row as usize).filter(|_| op(place).is_instruction());
                    let moved = row.and_then(|row| goals.get(&row));
                    let key = moved.and_then(|(goal, rank)| Some((latest[goal]?, *rank)));
                    if let Some(latest) = row.and_then(|row| latest.get_mut(&row)) {
                        *latest = Some(*place);
                    } else if matches!(op(place).kind, Kind::Mark(_, Boundary::Enter)) {
                        latest.values_mut().for_each(|latest| *latest = None);
                    }
                    key.unwrap_or((*place, usize::MAX))
                };
                let keys: Vec<_> = order.iter().map(key).collect();
                order.sort_by_key(|place| keys[*place as usize]);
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

    /// Whether some waves pass more barriers than others before a loop.
    pub fn takes_turns(&self, number: usize) -> bool {
        let passed = |path: &usize| {
            let kinds = self.paths[*path].iter().map(|step| self.ops[step.op()].kind);
            let before =
                kinds.take_while(|kind| *kind != Kind::Mark(number as u32, Boundary::Enter));
            before.filter(|kind| *kind == Kind::Barrier).count()
        };
        self.workgroups
            .iter()
            .any(|waves| waves.iter().any(|path| passed(path) != passed(&waves[0])))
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

impl Op {
    /// `rows` are sorted.
    pub(super) fn is_among(&self, rows: &[usize]) -> bool {
        self.is_instruction() && rows.binary_search(&(self.row as usize)).is_ok()
    }

    fn is_wait_at(&self, row: usize) -> bool {
        matches!(self.kind, Kind::Wait(_)) && self.row as usize == row
    }
}
