//! What a run works through: the paths of waves, in workgroups.

use rustc_hash::FxHashMap;

use super::agenda::MOST_SLOTS;
use super::op::{Boundary, Kind, Op};
use crate::{Action, Code};

/// Waves, as the rows of the code that each of them executes.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// The different paths.
    pub paths: Vec<Vec<u32>>,
    /// The path of each wave of each workgroup, in the order of launch. A workgroup's waves are
    /// dealt out to the SIMDs in turn.
    pub workgroups: Vec<Vec<usize>>,
    /// How many workgroups run at once.
    pub resident_workgroups: usize,
    /// The lanes of a wave.
    pub lanes: u32,
    /// Whether these waves stand for an endless launch. There, waves of every age share a SIMD, so
    /// none is starved for long: here the one that has made fewest iterations goes first.
    pub is_endless: bool,
}

/// An op on a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Step(u32);

impl Step {
    pub(super) fn new(op: usize, jumps: bool) -> Step {
        Step((op as u32) << 1 | u32::from(jumps))
    }

    #[inline]
    pub(super) fn op(self) -> usize {
        (self.0 >> 1) as usize
    }

    /// Whether it is a branch that is taken.
    #[inline]
    pub(super) fn jumps(self) -> bool {
        self.0 & 1 == 1
    }
}

/// A launch, ready to run.
#[derive(Clone, Debug)]
pub struct Workload<'a> {
    pub(super) code: &'a Code,
    pub(super) lanes: u32,
    pub(super) is_endless: bool,
    pub(super) ops: Vec<Op>,
    pub(super) paths: Vec<Vec<Step>>,
    pub(super) workgroups: Vec<Vec<usize>>,
    pub(super) resident_workgroups: usize,
}

impl<'a> Workload<'a> {
    /// Prepares `launch`, whose rows are instructions of `code`.
    pub fn new(code: &'a Code, launch: &Launch) -> Workload<'a> {
        let mut builder = Builder {
            code,
            lanes: launch.lanes,
            ops: Vec::new(),
            of_row: FxHashMap::default(),
            marks: FxHashMap::default(),
        };
        let paths = launch.paths.iter().map(|rows| builder.path(rows)).collect();
        let workgroups = launch.workgroups.iter().flat_map(|waves| waves.chunks(MOST_SLOTS));
        Workload {
            code,
            lanes: launch.lanes,
            is_endless: launch.is_endless,
            ops: builder.ops,
            paths,
            workgroups: workgroups.map(<[usize]>::to_vec).collect(),
            resident_workgroups: launch.resident_workgroups,
        }
    }

    /// The code that it runs.
    pub fn code(&self) -> &'a Code {
        self.code
    }

    /// See [`Launch::is_endless`].
    pub fn is_endless(&self) -> bool {
        self.is_endless
    }

    /// The waves on all SIMDs while as many run as can.
    pub fn resident_waves(&self) -> usize {
        self.resident_workgroups() * self.workgroup_waves()
    }

    /// The lanes of its waves.
    pub fn lanes(&self) -> u32 {
        self.lanes
    }

    /// The waves of its largest workgroup.
    pub fn workgroup_waves(&self) -> usize {
        self.workgroups.iter().map(Vec::len).max().unwrap_or(1)
    }

    /// How many workgroups run at once.
    pub fn resident_workgroups(&self) -> usize {
        let most = (MOST_SLOTS / self.workgroup_waves()).min(self.workgroups.len());
        self.resident_workgroups.min(most).max(1)
    }

    /// How many workgroups it has.
    pub fn workgroups(&self) -> usize {
        self.workgroups.len()
    }

    /// The waves on a SIMD while all of those run.
    pub fn waves_per_simd(&self) -> f64 {
        let waves = self.resident_waves() as f64;
        (waves / f64::from(*self.code.target().timing.simds)).max(1.0)
    }

    /// As many rounds of the same waves, with so many running at once. Workgroups that do not fit
    /// that number are cut down to one wave for each SIMD.
    pub fn with_resident_waves(&self, waves: usize) -> Workload<'a> {
        let fits = waves.is_multiple_of(self.workgroup_waves());
        let size =
            if fits { self.workgroup_waves() } else { *self.code.target().timing.simds as usize };
        let (resident, rounds) =
            ((waves / size).max(1), self.workgroups() / self.resident_workgroups());
        let groups = self.workgroups.iter().cycle().take(rounds * resident);
        let workgroups =
            groups.map(|paths| paths.iter().copied().cycle().take(size).collect()).collect();
        Workload { workgroups, resident_workgroups: resident, ..self.clone() }
    }

    /// How many waves take each path.
    pub(super) fn waves_by_path(&self) -> Vec<u64> {
        let mut waves = vec![0; self.paths.len()];
        self.workgroups.iter().flatten().for_each(|path| waves[*path] += 1);
        waves
    }

    pub(super) fn add_op(&mut self, op: Op) -> Step {
        self.ops.push(op);
        Step::new(self.ops.len() - 1, false)
    }
}

struct Builder<'a> {
    code: &'a Code,
    lanes: u32,
    ops: Vec<Op>,
    of_row: FxHashMap<u32, usize>,
    /// The first of each loop's three marks.
    marks: FxHashMap<usize, usize>,
}

impl Builder<'_> {
    fn path(&mut self, rows: &[u32]) -> Vec<Step> {
        let code = self.code;
        let mut steps = Vec::with_capacity(rows.len() + rows.len() / 16);
        // The innermost loop, and that of each caller.
        let (mut inside, mut callers, mut previous) = (None, Vec::new(), None);
        for (place, row) in rows.iter().map(|row| *row as usize).enumerate() {
            // Traces leave silent instructions out.
            let is_left_out = |before: &usize| {
                matches!(code[*before].action, Action::Delay(_) | Action::WaitAlu(_))
                    && previous != Some(*before)
            };
            let first = (0..row).rev().take_while(is_left_out).last().unwrap_or(row);
            for row in first..=row {
                let repeats =
                    inside.is_some_and(|number: usize| code.loops()[number].header == row);
                if code.loop_of(row) != inside || repeats {
                    self.cross(&mut steps, inside, Some(row));
                    inside = code.loop_of(row);
                }
                let op = self.op(row);
                steps.push(Step::new(op, false));
            }
            previous = Some(row);
            let op = self.op(row);
            if self.ops[op].kind != Kind::Branch {
                continue;
            }
            let is_silent = |row| matches!(code[row].action, Action::Delay(_) | Action::WaitAlu(_));
            let falls_to = |next: usize| next > row && (row + 1..next).all(is_silent);
            let goes_on = rows.get(place + 1).is_none_or(|next| falls_to(*next as usize));
            let last = steps.len() - 1;
            steps[last] = Step::new(op, code[row].action != Action::Branch || !goes_on);
            match code[row].action {
                Action::Call if !goes_on => callers.push(inside.take()),
                Action::Return => {
                    self.cross(&mut steps, inside, None);
                    inside = callers.pop().flatten();
                }
                _ => {}
            }
        }
        for inside in callers.into_iter().chain([inside]).rev() {
            self.cross(&mut steps, inside, None);
        }
        steps
    }

    /// Marks the way from the loop `from` to a row, or out of all loops.
    fn cross(&mut self, steps: &mut Vec<Step>, from: Option<usize>, to: Option<usize>) {
        let code = self.code;
        let has_row = |number: &usize| to.is_some_and(|row| code.is_in_loop(row, *number));
        let common = code.loops_outwards(from).find(has_row);
        let inwards = |number: &usize| Some(*number) != common;
        for left in code.loops_outwards(from).take_while(inwards) {
            steps.push(self.mark(left, Boundary::Leave));
        }
        if let Some(number) = common.filter(|number| Some(code.loops()[*number].header) == to) {
            steps.push(self.mark(number, Boundary::Again));
        }
        let entered = code.loops_outwards(to.and_then(|row| code.loop_of(row)));
        for number in entered.take_while(inwards).collect::<Vec<_>>().into_iter().rev() {
            steps.push(self.mark(number, Boundary::Enter));
        }
    }

    fn op(&mut self, row: usize) -> usize {
        *self.of_row.entry(row as u32).or_insert_with(|| {
            self.ops.push(Op::new(self.code, row, self.lanes));
            self.ops.len() - 1
        })
    }

    fn mark(&mut self, number: usize, boundary: Boundary) -> Step {
        let first = *self.marks.entry(number).or_insert_with(|| {
            let all = [Boundary::Enter, Boundary::Again, Boundary::Leave];
            self.ops.extend(all.map(|boundary| Op::mark(self.code, number, boundary)));
            self.ops.len() - all.len()
        });
        Step::new(first + boundary as usize, false)
    }
}
