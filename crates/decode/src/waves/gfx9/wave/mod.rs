//! One gfx9 wave in flight.
//!
//! An instruction is two tokens: a code in an ISSUE gives its time and position, and a later INST
//! its kind. One that never leaves the sequencer is the code alone.

mod batches;
mod common_steps;

use super::ops::{self, EFFECTS, Effect};
use super::queue::Queue;
use crate::stops::Digest;
use crate::tokens::gfx9::code;
use crate::waves::body::TooLarge;
use crate::waves::{MAX_WAVE_INSTRUCTIONS, WaveBody};
use crate::{Category, Instruction, State, StateSpan};

/// An INST follows its issue closely. Removing an instruction further back than this would take
/// time without bound on a damaged trace.
const FURTHEST_REMOVAL: usize = 1024;

/// Where a wave stands in a trap or context switch. Unless it is running, it ignores most tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Mode {
    Running,
    AskedToSave,
    Saved,
    Returning,
}

/// An INST token that has no issued instruction to belong to.
pub(super) struct Orphan;

pub(super) struct Wave {
    pub body: WaveBody,
    pub mode: Mode,
    /// Whether 0.2's conventions hold: messages are instructions, and a wave ends four cycles later.
    later_timing: bool,
    /// The positions of the instructions that await their INST.
    pending: Queue<u32>,
    /// When the wave was seen stalled, for the instruction that was held up.
    stall_marks: Queue<i64>,
    /// When the latest message issued, until an immediate follows it.
    message_time: i64,
    /// The position of the latest instruction of each op, for replays.
    latest: [u32; 32],
    state: State,
    /// The time up to which the timeline is written.
    since: i64,
    /// Whether the next instruction came before the INST of the last, which was resolved in its log.
    is_overtaken: bool,
}

const NO_POSITION: u32 = u32::MAX;

/// Cuts an instruction short where it would last beyond `time`.
#[inline]
fn trim(instruction: &mut Instruction, time: i64) {
    if instruction.end() > time {
        instruction.duration = (time - instruction.time).max(4) as i32;
        instruction.set_stall(i64::from(instruction.stall()).min(instruction.duration.into()));
    }
}

impl Wave {
    pub fn new(body: WaveBody, later_timing: bool) -> Wave {
        Wave {
            mode: Mode::Running,
            later_timing,
            pending: Queue::default(),
            stall_marks: Queue::default(),
            message_time: 0,
            latest: [NO_POSITION; 32],
            state: State::Idle,
            since: body.begin,
            is_overtaken: false,
            body,
        }
    }

    pub fn describe(&self, digest: &mut Digest) {
        let Wave {
            body,
            mode,
            later_timing: _,
            pending,
            stall_marks,
            message_time,
            latest,
            state,
            since,
            is_overtaken,
        } = self;
        body.describe(digest);
        digest.add((mode, pending.waiting(), stall_marks.waiting().len(), state, is_overtaken));
        stall_marks.waiting().iter().chain([since]).for_each(|time| digest.add_time(*time));
        digest.add_optional_time(*message_time);
        // The short cuts keep the position only of what can be replayed.
        (0..32).filter_map(ops::replayed_by).for_each(|op| digest.add(latest[usize::from(op)]));
    }

    /// Gives the cycles up to `time` to the open state.
    #[inline(always)]
    fn write_timeline(&mut self, time: i64) {
        if time > self.since {
            self.body.extend_timeline(self.state, time - self.since);
            self.since = time;
        }
    }

    /// Follows its code in an ISSUE.
    #[inline]
    pub fn follow_code(&mut self, code: u32, time: i64) -> Result<(), TooLarge> {
        if self.mode != Mode::Running {
            return Ok(());
        }
        self.body.reserve(1)?;
        match code {
            code::STALLED if self.stall_marks.waiting().len() >= MAX_WAVE_INSTRUCTIONS => {
                return Err(TooLarge);
            }
            code::STALLED => {
                self.stall_marks.push(time);
                self.write_timeline(time);
                self.state = State::Stall;
            }
            code::ISSUED => {
                self.is_overtaken = false;
                self.pending.push(self.body.instructions.len() as u32);
                self.body.instructions.push(Instruction::traced(Category::None, time, 0, 0));
                self.write_timeline(time);
                self.state = State::Exec;
            }
            _ => self.immediate(time),
        }
        Ok(())
    }

    /// An instruction that needs no unit ended. It is taken to have begun when the last one ended.
    #[inline]
    fn immediate(&mut self, time: i64) {
        let is_overtaken = std::mem::take(&mut self.is_overtaken);
        let start = match self.body.instructions.last_mut() {
            Some(last) if !last.is(Category::None) && !is_overtaken => {
                trim(last, time);
                time.min(last.end().max(self.message_time))
            }
            _ => time,
        };
        let length = time + 4 - start;
        self.body.instructions.push(Instruction::traced(Category::Immed, start, length, length));
        self.write_timeline(start);
        self.body.timeline.push(StateSpan::new(State::Wait, length));
        (self.state, self.since, self.message_time) = (State::Exec, time + 4, 0);
    }

    /// Gives the oldest pending instruction its kind and length.
    ///
    /// `phase` is the decoder's estimate of the SIMDs' round, which all waves share.
    #[inline]
    pub fn resolve(&mut self, time: i64, op: u8, phase: &mut u8) -> Result<(), Orphan> {
        if self.mode != Mode::Running {
            self.resume(time, op);
            return Ok(());
        }
        let Some(position) = self.pending.pop_if(|_| true) else { return Ok(()) };
        let (index, instructions) = (position as usize, &mut self.body.instructions[..]);
        let issue = instructions.get(index).ok_or(Orphan)?.time;
        if let [.., last_but_one, _] = instructions {
            *phase = phase.wrapping_add(u8::from(issue < last_but_one.end()));
        }
        let previous_end = instructions[..index].last_mut().map_or(0, |previous| {
            trim(previous, issue);
            previous.end()
        });

        let effect @ Effect { category, .. } =
            EFFECTS[usize::from(*phase % 4)][usize::from(op << 2 | self.body.place.simd) % 128];
        if category == Category::None || category == Category::Message && !self.later_timing {
            return self.remove(index, time, op);
        }
        self.latest[usize::from(op & 31)] = position;
        let instruction = &mut instructions[index];
        instruction.set_category(category);
        instruction.duration = effect.duration(time - issue) as i32;

        let mut stalled_since = None;
        while let Some(mark) = self.stall_marks.pop_if(|mark| mark < issue) {
            stalled_since = Some(mark);
        }
        if let Some(mark) = stalled_since {
            let start = mark.max(previous_end);
            instruction.duration = (instruction.end() - start).max(4) as i32;
            instruction.time = start;
            instruction.set_stall((issue - start).max(0));
        }

        match op {
            ops::PC_WRITE => self.body.open_anchor(index + 1),
            ops::TRAP => self.enter_trap(),
            _ => {}
        }
        Ok(())
    }

    /// Drops an issue that was no instruction of its own. As in the vendor's decoder, remembered
    /// positions are not adjusted.
    #[inline(never)]
    fn remove(&mut self, index: usize, time: i64, op: u8) -> Result<(), Orphan> {
        let instructions = &mut self.body.instructions;
        if instructions.len() - index > FURTHEST_REMOVAL {
            return Err(Orphan);
        }
        let removed = instructions.remove(index);
        if op == ops::MESSAGE {
            self.message_time = removed.time;
        }
        let Some(original_op) = ops::replayed_by(op) else { return Ok(()) };
        self.body.stitching.undo(instructions);
        let original = std::mem::replace(&mut self.latest[usize::from(original_op)], NO_POSITION);
        if (original as usize) + 1 < index {
            let original = &mut instructions[original as usize];
            let growth = (time + 4 - original.end()).max(0);
            original.duration = original.duration.wrapping_add(growth as i32);
            original.set_stall(i64::from(original.stall()) + growth);
        }
        Ok(())
    }

    #[cold]
    fn enter_trap(&mut self) {
        self.mode = Mode::Returning;
        self.body.trapped = true;
        let last = self.body.instructions.len() - 1;
        let recent = self.body.anchors.iter_mut().rev().take(FURTHEST_REMOVAL);
        recent.filter(|anchor| anchor.position == last).for_each(|anchor| anchor.position += 1);
    }

    /// The write of the pc that ends a trap handler or a context restore.
    #[cold]
    fn resume(&mut self, time: i64, op: u8) {
        if self.mode == Mode::Returning && op == ops::PC_WRITE {
            self.mode = Mode::Running;
            self.body.open_anchor(self.body.instructions.len());
            if let Some(last) =
                self.body.instructions.last_mut().filter(|i| i.is(Category::Context))
            {
                last.duration = (time + 4 - last.time) as i32;
            }
        }
    }

    /// A WAVE_START that marks the save or the restore of this wave's context.
    pub fn switch_context(&mut self, time: i64) {
        match self.mode {
            Mode::AskedToSave => {
                self.mode = Mode::Saved;
                self.body.contexts = self.body.contexts.saturating_add(1);
                self.body.instructions.push(Instruction::traced(Category::Context, time, 0, 4));
                self.body.trapped = true;
            }
            Mode::Saved => self.mode = Mode::Returning,
            Mode::Running | Mode::Returning => {}
        }
    }

    pub fn close(mut self, time: i64) -> WaveBody {
        let (end, last_state) = if self.later_timing {
            let has_run = !self.body.instructions.is_empty() && !self.body.timeline.is_empty();
            (time + 4, has_run.then_some(self.state))
        } else {
            self.add_end_program();
            (time, Some(State::Idle))
        };
        if let Some(state) = last_state.filter(|_| end > self.since) {
            self.body.timeline.push(StateSpan::new(state, end - self.since));
        }
        WaveBody { end, complete: true, ..self.body }
    }

    /// Takes a message after the last instruction for `s_endpgm`.
    fn add_end_program(&mut self) {
        let WaveBody { instructions, timeline, .. } = &mut self.body;
        let (Some(last), Some(last_span)) = (instructions.last(), timeline.last_mut()) else {
            return;
        };
        let issue = self.message_time;
        if issue <= last.time {
            return;
        }
        let (start, stall, state) = match self.stall_marks.waiting().last() {
            Some(&mark) if mark > 0 && (last.end()..=issue).contains(&mark) => {
                (mark, issue - mark, State::Stall)
            }
            _ => (last.end(), 0, State::Wait),
        };
        last_span.duration = last_span.duration.wrapping_sub((issue - start) as i32);
        instructions.push(Instruction::traced(Category::Message, start, stall, issue + 4 - start));
        timeline.push(StateSpan::new(state, issue + 4 - start));
        self.since = issue + 4;
    }
}
