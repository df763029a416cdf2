//! One wave in flight on gfx10 or later.

use super::common_steps::{self, Entry};
use super::log::{FIRST, Log};
use super::opcodes::{Action, Settings, Step};
use crate::cpu::{Cpu, short_cuts};
use crate::stops::Digest;
use crate::waves::WaveBody;
use crate::waves::body::TooLarge;
use crate::waves::columns::{Columns, Repeats, warm_up};
use crate::{Category, Family, Instruction, Pc, State, StateSpan};

pub(super) struct Wave {
    pub body: WaveBody,
    state: State,
    /// The time up to which the timeline is written.
    mark: i64,
    /// Whether it is in a trap handler or switched out.
    hidden: bool,
    /// Whether traps and context switches become instructions, as in the only decoder for MI400.
    shows_traps: bool,
    later_timing: bool,
    /// Whether a barrier's token marks its start, and the wave's next token its end.
    splits_barriers: bool,
    in_barrier: bool,
    scale_loaded: bool,
    /// WAVE_READY counts only after this time. A replay suspends it.
    ready_after: i64,
}

/// The value of `ready_after` during a replay.
const REPLAYING: i64 = i64::MAX;

impl Wave {
    pub fn new(body: WaveBody, settings: &Settings) -> Wave {
        Wave {
            state: State::Idle,
            mark: body.begin,
            hidden: false,
            shows_traps: settings.family == Family::Mi400,
            later_timing: settings.later_timing,
            splits_barriers: settings.later_timing && settings.family < Family::Gfx12,
            in_barrier: false,
            scale_loaded: false,
            ready_after: i64::MIN,
            body,
        }
    }

    pub fn describe(&self, digest: &mut Digest) {
        // The rest are settings.
        let Wave { body, state, mark, hidden, in_barrier, scale_loaded, ready_after, .. } = self;
        body.describe(digest);
        digest.add((state, hidden, in_barrier, scale_loaded));
        digest.add_time(*mark);
        digest.add_optional_time(*ready_after);
    }

    /// Applies the first `count` entries of a log, whose times count from `base`.
    #[inline(always)]
    pub fn apply_log(
        &mut self,
        log: &mut Log<'_>,
        base: i64,
        count: usize,
        columns: &mut Columns,
        cpu: Cpu,
    ) -> Result<(), TooLarge> {
        // One more for the end of a barrier that was open before, or of the program.
        self.body.reserve(count + 2)?;
        let mut uncommon = u64::MAX;
        if count > 2 && short_cuts() {
            warm_up(&self.body, count, 0);
            common_steps::work_out(log, columns);
            uncommon = columns.special_rows(cpu);
        }
        let mut row = 0;
        while row < count {
            let end = count.min(row + (uncommon >> row).trailing_zeros() as usize);
            if end > row && self.is_plain(log, base, row) {
                let since = (self.mark - base) as i32;
                columns.append_instructions(&mut self.body, base, row..end, cpu);
                columns.append_timeline(&mut self.body, since, row..end, Repeats::Merged, cpu);
                (self.mark, row) = (base + i64::from(columns.pause_ends[end - 1]), end);
            } else {
                self.apply_entry(log, base, row);
                row += 1;
            }
        }
        Ok(())
    }

    /// Whether no mode changes the rules from `row` on, and the entry before it left the wave as a
    /// common one does.
    #[inline(always)]
    fn is_plain(&self, log: &Log<'_>, base: i64, row: usize) -> bool {
        let Entry { mark, end, .. } = Entry::at(log, FIRST + row - 1);
        let has_mode = self.hidden || self.in_barrier || self.scale_loaded;
        let first_time = log.ready_times[FIRST + row].min(log.times[FIRST + row]) - 1;
        (self.state == State::Exec && !has_mode && self.ready_after < base + i64::from(first_time))
            && self.mark == base + i64::from(mark)
            && self.body.instructions.last().is_some_and(|last| last.end() == base + i64::from(end))
    }

    #[inline(never)]
    fn apply_entry(&mut self, log: &mut Log<'_>, base: i64, row: usize) {
        let (time, step) = log.entry(row);
        let ready_times = [log.take_ready(row), step.is_overtaken().then_some(time - 1)];
        ready_times.into_iter().flatten().for_each(|time| self.stall(base + i64::from(time)));
        self.apply(base + i64::from(time), step.unpack());
    }

    pub fn stall(&mut self, time: i64) {
        self.leave_barrier(time - 1);
        if time > self.ready_after {
            self.enter(State::Stall, time);
        }
    }

    fn apply(&mut self, time: i64, step: Step) {
        self.leave_barrier(time);
        match step.action {
            Action::OtherSimd => {}
            Action::Replay => self.replay(),
            Action::ScaleLoad => self.scale_loaded = true,
            Action::Vector | Action::Immediate if self.hidden => {}
            Action::Vector => _ = self.issue(time, step),
            Action::Immediate => self.immediate(time),
            _ => {
                let lead = std::mem::take(&mut self.scale_loaded);
                let cycles = step.cycles + u32::from(lead);
                self.apply_opcode(time - i64::from(lead), step.lasting(cycles));
            }
        }
    }

    fn apply_opcode(&mut self, time: i64, step: Step) {
        match step.action {
            Action::Trap => return self.leave(time),
            Action::TrapReturn => {
                self.hidden = false;
                self.body.open_anchor(self.body.instructions.len());
                return self.stretch_absence(time);
            }
            _ if self.hidden => return,
            Action::Barrier => {
                self.immediate(time);
                self.in_barrier = self.splits_barriers;
            }
            Action::Issue | Action::ComputedJump => {
                if self.issue(time, step) > 0 && self.ready_after == REPLAYING {
                    self.ready_after = time;
                }
                if step.action == Action::ComputedJump {
                    self.body.open_anchor(self.body.instructions.len());
                }
            }
            _ => {}
        }
        self.body.end = time;
    }

    /// Gives the cycles up to `time` to the old state, and changes to `state`.
    fn enter(&mut self, state: State, time: i64) {
        if time > self.mark {
            self.body.extend_timeline(self.state, time - self.mark);
            self.mark = time;
        }
        self.state = state;
    }

    /// Returns the instruction's stall.
    fn issue(&mut self, time: i64, step: Step) -> i64 {
        let stall = if self.state == State::Stall { (time - self.mark).max(0) } else { 0 };
        self.push(step.unstalled(time), stall);
        self.enter(State::Exec, time);
        stall
    }

    /// An instruction that needs no unit ended. It is taken to have begun when the last one ended.
    fn immediate(&mut self, time: i64) {
        let start = self.body.instructions.last().map_or(time, |last| last.end().min(time));
        self.push(Step::IMMEDIATE.unstalled(time), time - start);
        self.enter(State::Wait, start);
        self.enter(State::Exec, time + 1);
    }

    fn push(&mut self, mut instruction: Instruction, stall: i64) {
        instruction.begin_earlier(stall);
        self.body.instructions.push(instruction);
    }

    fn leave_barrier(&mut self, time: i64) {
        if std::mem::take(&mut self.in_barrier)
            && let Some(barrier) = self.body.instructions.last_mut()
            && barrier.is(Category::Immed)
        {
            let arrived = barrier.end();
            barrier.duration = (time - barrier.time).max(0) as i32;
            barrier.set_category(Category::Message);
            self.enter(State::Wait, arrived);
            self.enter(State::Exec, time + 1);
        }
    }

    /// Takes back the memory instruction that will issue again, and the waits after it.
    fn replay(&mut self) {
        let WaveBody { instructions, timeline, begin, end, stitching, .. } = &mut self.body;
        stitching.undo(instructions);
        while instructions.pop_if(|last| last.is(Category::Immed)).is_some() {}
        if let Some(last) = instructions.last() {
            let cut = last.time - 1;
            let mut span_end = self.mark;
            self.mark = *begin;
            while let Some(span) = timeline.pop() {
                let span_begin = span_end - i64::from(span.duration);
                if span_begin <= cut {
                    timeline.push(StateSpan::new(span.state, cut - span_begin));
                    self.mark = cut;
                    break;
                }
                span_end = span_begin;
            }
            if matches!(last.category(), Category::Vmem | Category::Lds | Category::Smem) {
                *end = (last.time + i64::from(last.stall())).max(*end);
                instructions.pop();
            }
        }
        (self.state, self.ready_after) = (State::Stall, REPLAYING);
    }

    pub fn hide(&mut self) {
        self.hidden = true;
    }

    /// The wave enters a trap handler or is switched out.
    fn leave(&mut self, time: i64) {
        self.hidden = true;
        if self.shows_traps {
            self.body.instructions.push(Instruction::traced(Category::Context, time, 0, 1));
        }
    }

    fn stretch_absence(&mut self, time: i64) {
        if let Some(last) = self.body.instructions.last_mut()
            && self.shows_traps
            && last.is(Category::Context)
        {
            last.duration = last.duration.max((time + 1 - last.time) as i32);
        }
    }

    pub fn save_context(&mut self, time: i64) {
        self.body.contexts = self.body.contexts.wrapping_add(1);
        self.leave(time);
    }

    /// The wave stays hidden until the restoring code returns to it.
    pub fn restore_context(&mut self, time: i64) {
        self.body.contexts = self.body.contexts.wrapping_add(1);
        self.hidden = true;
        self.stretch_absence(time);
    }

    pub fn new_pc(&mut self, time: i64, pc: Pc) {
        self.leave_barrier(time);
        if !self.hidden {
            self.body.accept_address(pc);
        }
    }

    /// Ends the wave, with an instruction that stands for `s_endpgm`.
    pub fn close(&mut self, time: i64) {
        self.enter(State::Empty, time);
        (self.body.end, self.body.complete, self.in_barrier) = (time, true, false);
        let ends_unseen = self.hidden && (self.later_timing || self.shows_traps);
        if let Some(start) = self.body.instructions.last().map(Instruction::end)
            && start < time
            && !ends_unseen
        {
            let end_program = Instruction::traced(Category::Message, start, 0, time - start);
            self.body.instructions.push(end_program);
        }
    }
}
