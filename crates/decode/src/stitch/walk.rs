//! Walks the code beside one wave's instructions, and gives each its address.

use super::Anchor;
use super::barrier::{self, Gap};
use super::classify::Class;
use super::fix_up::FixUp;
use super::node::{Mark, Role};
use super::program::{NodeId, Program};
use crate::cpu::short_cuts;
use crate::{Category, Family, Instruction, Pc};

/// The walk gives up after passing over this many lines for one instruction.
const PATIENCE: u32 = 1000;

/// Anchors can be a little out of order, and lead back. The bound keeps made-up input linear.
const LONGEST_RETURN: usize = 64;

/// How to read lines that may or may not have left a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reading {
    /// The vendor's rules.
    Plain,
    /// The same, given up at the first line that does not match.
    Strict,
    /// `s_barrier_wait` may be silent.
    SilentBarriers,
    /// Doubtful lines stand for instructions of any kind, and an undecodable one spans so many.
    Lenient { lines_each: u8 },
}

/// What a walk changed besides addresses.
#[derive(Debug, Default)]
pub(super) struct Journal {
    /// Instructions as they were before a swap or a fix-up, with their positions.
    edits: Vec<(usize, Instruction)>,
    pub gaps: Vec<Gap>,
}

impl Journal {
    pub fn clear(&mut self) {
        self.edits.clear();
        self.gaps.clear();
    }

    pub fn heap_bytes(&self) -> usize {
        self.edits.capacity() * size_of::<(usize, Instruction)>()
            + self.gaps.capacity() * size_of::<Gap>()
    }

    /// What undoes the edits, in the order in which to apply it.
    pub fn originals(&self) -> impl Iterator<Item = (usize, Instruction)> {
        self.edits.iter().rev().copied()
    }

    /// Puts `instructions` back as they were before the walk.
    pub fn undo(&mut self, instructions: &mut [Instruction]) {
        for (position, original) in self.originals() {
            instructions[position] = original;
        }
        instructions.iter_mut().for_each(|instruction| instruction.pc = Pc::UNKNOWN);
        self.clear();
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outcome {
    /// Whether the walk got exactly to the end of the instructions.
    pub finished: bool,
    pub missed: bool,
    pub ended_program: bool,
    pub met_barrier_wait: bool,
    /// Whether the trace led out of the code, where the vendor gives up on the whole buffer.
    pub left_code: bool,
}

/// How far a walk has got, from which another can go on.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Progress {
    pub position: usize,
    /// Instructions before it are met again, and their addresses count as anchors.
    furthest: usize,
    anchors_used: usize,
    line: Option<NodeId>,
    misses: u32,
    passes: u32,
    /// Instructions that the hardware skipped, each of which excuses one `s_waitcnt`.
    credits: u64,
    has_stopped: bool,
    pub outcome: Outcome,
}

impl Progress {
    /// Whether only `s_endpgm` is left, which has no record where the wave ends at once.
    pub fn stands_before_end(&self, program: &mut Program<'_>) -> bool {
        let mut line = self.line;
        for _ in 0..PATIENCE {
            match line {
                Some(id) if program.node(id).class == Class::Skip => {
                    line = program.follow(id, false)
                }
                _ => break,
            }
        }
        line.is_some_and(|id| program.node(id).role == Role::EndProgram)
    }
}

pub(super) struct Walk<'a, 'p> {
    pub program: &'a mut Program<'p>,
    pub instructions: &'a mut [Instruction],
    /// Where to pause. The rules may read and change the instruction there, but none after it.
    pub limit: usize,
    pub anchors: &'a [Anchor],
    pub journal: &'a mut Journal,
    pub wave_end: i64,
    pub reading: Reading,
    pub at: &'a mut Progress,
}

/// Ends a walk.
struct Stop;

impl Walk<'_, '_> {
    #[inline]
    pub fn run(mut self) {
        while self.at.position < self.limit && !self.at.has_stopped {
            self.at.has_stopped = self.step().is_err();
        }
        self.at.outcome.finished = self.at.position == self.instructions.len();
    }

    #[inline]
    fn step(&mut self) -> Result<(), Stop> {
        let anchored = self.take_anchors();
        let instruction = *self.instructions.get(self.at.position).ok_or(Stop)?;
        let is_met_again = self.at.position < self.at.furthest;
        let earlier = Some(instruction.pc).filter(|pc| is_met_again && pc.is_known());
        let anchored = anchored.or_else(|| self.program.find(earlier?));
        if instruction.is(Category::Context) {
            self.at.position += 1;
        } else if let Some(line) = anchored {
            self.accept_anchor(line);
        } else if is_met_again || self.run_straight() {
            self.compare()?;
        }
        if self.at.misses.max(self.at.passes) >= PATIENCE { Err(Stop) } else { Ok(()) }
    }

    /// Uses up the anchors so far, and returns the line of the one that holds for this position.
    #[inline]
    fn take_anchors(&mut self) -> Option<NodeId> {
        let mut anchored = None;
        while let [anchor, later @ ..] = &self.anchors[self.at.anchors_used..]
            && anchor.position <= self.at.position
            && self.at.position < self.instructions.len()
        {
            self.at.anchors_used += 1;
            if anchor.position < self.at.position {
                continue;
            }
            let line = anchor.pc.is_known().then(|| self.program.find(anchor.pc));
            match (line, later.first()) {
                (None | Some(Some(_)), _) => {
                    self.instructions[self.at.position].pc = anchor.pc;
                    anchored = line.flatten();
                }
                (Some(None), Some(next)) if next.position != self.at.position => {
                    self.at.furthest = self.at.furthest.max(self.at.position);
                    self.at.position =
                        next.position.max(self.at.furthest.saturating_sub(LONGEST_RETURN));
                    anchored = None;
                }
                (Some(None), _) => {}
            }
        }
        anchored
    }

    /// Takes an anchor's word for the instruction here, whatever its category.
    fn accept_anchor(&mut self, mut line: NodeId) {
        self.at.line = None;
        for _ in 0..PATIENCE {
            let node = *self.program.node(line);
            let instruction = &mut self.instructions[self.at.position];
            if node.class != Class::Skip {
                instruction.pc = node.pc;
                self.at.line = self.program.follow(line, instruction.is(Category::Jump));
                self.at.outcome.ended_program = node.role == Role::EndProgram;
                if node.role == Role::SplitBarrier && instruction.is(Category::Message) {
                    self.pass_barrier_wait(node.pc);
                }
                break;
            }
            instruction.pc = Pc::UNKNOWN;
            let Some(next) = self.program.follow(line, false) else { break };
            line = next;
        }
        self.at.position += 1;
    }

    /// Matches instructions for as long as they follow the code with nothing to decide.
    /// Returns whether the one at which it stopped is to be compared with the current line.
    #[inline]
    fn run_straight(&mut self) -> bool {
        let is_lenient = matches!(self.reading, Reading::Lenient { .. });
        let Some(line) = self.at.line.filter(|_| !is_lenient && short_cuts()) else { return true };
        let next_anchor = self.anchors.get(self.at.anchors_used);
        let limit = next_anchor.map_or(self.limit, |anchor| anchor.position.min(self.limit));
        let (matched, next) =
            self.program.match_runs(line, &mut self.instructions[self.at.position..limit]);
        if matched == 0 {
            return true;
        }
        let mut fix_ups = std::mem::take(&mut self.program.cache.runs.fix_ups);
        fix_ups.drain(..).for_each(|(left, fix_up)| self.fix_up(fix_up, limit - left));
        self.program.cache.runs.fix_ups = fix_ups;
        self.at.line = next;
        self.at.position += matched;
        (self.at.misses, self.at.passes, self.at.outcome.ended_program) = (0, 0, false);
        self.at.position < limit && !self.instructions[self.at.position].is(Category::Context)
    }

    #[inline]
    fn compare(&mut self) -> Result<(), Stop> {
        let line = self.at.line.ok_or(Stop)?;
        let category = self.instructions[self.at.position].category();
        let node = self.program.node(line);
        if category == Category::None {
            return Err(Stop);
        }
        let accepted = node.accepts.contains(category as u8);
        match (node.role, self.reading) {
            (Role::BarrierWait, _) => return self.compare_barrier_wait(line, category),
            (Role::SplitBarrier, _) if category == Category::Message => {
                let pc = node.pc;
                self.instructions[self.at.position].pc = pc;
                self.pass_barrier_wait(pc);
                self.advance(line, false);
            }
            (Role::FixUp(fix_up), _) if accepted => {
                self.fix_up(fix_up, self.at.position);
                self.matched(line);
            }
            _ if accepted => self.matched(line),
            (Role::Opaque, Reading::Lenient { lines_each }) => self.match_opaque(line, lines_each),
            (_, Reading::Lenient { .. }) if node.class == Class::Guessed => self.matched(line),
            _ if node.is_passed_over() => self.pass(line),
            _ => return self.mismatch(line, category),
        }
        Ok(())
    }

    fn compare_barrier_wait(&mut self, line: NodeId, category: Category) -> Result<(), Stop> {
        self.at.outcome.met_barrier_wait = true;
        let node = *self.program.node(line);
        let guessing = self.reading == Reading::SilentBarriers;
        if guessing && node.mark != Mark::Matched {
            if barrier::is_silent(self.program, line, &self.instructions[self.at.position..]) {
                self.program.node_mut(line).mark = Mark::Silent;
                self.journal.gaps.push(Gap { position: self.at.position, pc: node.pc });
                self.pass(line);
                return Ok(());
            }
            if node.mark == Mark::Silent {
                return self.miss(line);
            }
        }
        if !node.accepts.contains(category as u8) {
            return self.mismatch(line, category);
        }
        if guessing {
            self.program.node_mut(line).mark = Mark::Matched;
        }
        self.matched(line);
        Ok(())
    }

    /// The rules for a line and an instruction of different kinds.
    #[cold]
    fn mismatch(&mut self, line: NodeId, category: Category) -> Result<(), Stop> {
        let node = *self.program.node(line);
        let gfx9 = self.program.rules.family == Family::Gfx9;
        if node.class == Class::Branch {
            return Err(Stop);
        }
        if gfx9 && self.fits_when_swapped(line, category) {
            self.record_edit(self.at.position);
            self.record_edit(self.at.position + 1);
            self.instructions.swap(self.at.position, self.at.position + 1);
            self.at.misses += 1;
        } else if !gfx9 && category == Category::Immed && node.can_be_skipped() {
            self.at.credits += 1;
            self.matched(line);
        } else if !gfx9 && node.role == Role::WaitCount && self.at.credits > 0 {
            self.at.credits -= 1;
            self.matched(line);
        } else if node.must_show {
            return Err(Stop);
        } else {
            return self.miss(line);
        }
        Ok(())
    }

    /// Whether this instruction and the next are this line and its successor, in the wrong order.
    fn fits_when_swapped(&mut self, line: NodeId, category: Category) -> bool {
        let is_named = |program: &Program, line, category| {
            let node = program.node(line);
            node.class.category() == Some(category)
                && !matches!(node.role, Role::FixUp(_) | Role::SplitBarrier)
        };
        let later = self.instructions.get(self.at.position + 1).map(Instruction::category);
        if !later.is_some_and(|later| is_named(self.program, line, later)) {
            return false;
        }
        let successor = self.program.follow(line, false);
        self.at.outcome.left_code |= successor.is_none();
        successor.is_some_and(|successor| is_named(self.program, successor, category))
    }

    fn match_opaque(&mut self, line: NodeId, lines_each: u8) {
        self.matched(line);
        for _ in 1..lines_each {
            self.at.line = self.at.line.and_then(|rest| self.program.follow(rest, false));
        }
    }

    /// Moves on to the second half of a barrier, which shares the address of the first.
    fn pass_barrier_wait(&mut self, pc: Pc) {
        if let Some(wait) = self.instructions.get_mut(self.at.position + 1) {
            wait.pc = if wait.is(Category::Immed) { pc } else { wait.pc };
            self.at.position += 1;
        }
    }

    #[inline]
    fn matched(&mut self, line: NodeId) {
        let instruction = &mut self.instructions[self.at.position];
        instruction.pc = self.program.node(line).pc;
        let jumped = instruction.is(Category::Jump);
        self.advance(line, jumped);
    }

    #[inline]
    fn advance(&mut self, line: NodeId, jumped: bool) {
        self.at.outcome.ended_program = self.program.node(line).role == Role::EndProgram;
        self.at.line = self.program.follow(line, jumped);
        self.at.outcome.left_code |= jumped && self.at.line.is_none();
        self.at.position += 1;
        (self.at.misses, self.at.passes) = (0, 0);
    }

    fn pass(&mut self, line: NodeId) {
        self.at.line = self.program.follow(line, false);
        self.at.passes += 1;
    }

    fn miss(&mut self, line: NodeId) -> Result<(), Stop> {
        self.at.line = self.program.follow(line, false);
        self.at.misses += 1;
        self.at.outcome.missed = true;
        if self.reading == Reading::Strict { Err(Stop) } else { Ok(()) }
    }

    #[inline]
    fn fix_up(&mut self, fix_up: FixUp, position: usize) {
        self.record_edit(position);
        fix_up.apply(self.instructions, position, self.wave_end);
    }

    #[inline]
    fn record_edit(&mut self, position: usize) {
        self.journal.edits.push((position, self.instructions[position]));
    }
}
