//! Finds the `s_barrier_wait`s for which gfx12 sent no token, and puts them back.

use super::node::{Mark, Role};
use super::program::{NodeId, Program};
use crate::{Category, Instruction, Pc, State, StateSpan};

/// Real trials end within a few lines; this bounds those on made-up input.
const LONGEST_TRIAL: usize = 4096;

/// A silent barrier wait at `pc`, just before the instruction at `position`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    pub position: usize,
    pub pc: Pc,
}

/// The vendor's guess at whether `instructions` go on as if the line `wait` were not there.
///
/// It moves two instructions for each line. That is a slip of the vendor's, but it decides real
/// results.
pub(super) fn is_silent(program: &mut Program, wait: NodeId, instructions: &[Instruction]) -> bool {
    if instructions.first().is_some_and(|first| !first.is(Category::Immed)) {
        return true;
    }
    let (mut next, mut position, mut first_class) = (program.follow(wait, false), 0, None);
    while position < LONGEST_TRIAL {
        let (Some(line), Some(instruction)) = (next, instructions.get(position)) else { break };
        next = program.follow(line, instruction.is(Category::Jump));
        let node = program.node(line);
        if next.is_none() {
            break;
        }
        if node.is_passed_over() {
            position += 1;
            continue;
        }
        let immediate = instruction.is(Category::Immed);
        let fits = node.accepts.contains(instruction.category_number())
            || immediate && node.can_be_skipped() && node.class.category() != Some(Category::Smem);
        if !fits || node.role == Role::BarrierWait && node.mark == Mark::Silent {
            return false;
        }
        let class = node.class.category();
        if !immediate && class != Some(Category::Valu) && *first_class.get_or_insert(class) != class
        {
            break;
        }
        position += 2;
    }
    true
}

/// Inserts a wait for each gap into the instructions and the timeline of a wave.
pub(super) fn fill_gaps(
    gaps: &[Gap],
    begin: i64,
    instructions: &mut Vec<Instruction>,
    timeline: &mut Vec<StateSpan>,
) {
    let mut filled = Vec::with_capacity(instructions.len() + gaps.len());
    let mut spans = Vec::with_capacity(timeline.len() + 2 * gaps.len());
    let mut old_spans = timeline.iter().copied();
    let (mut copied, mut covered) = (0, begin);
    for &Gap { position, pc } in gaps {
        if position <= copied {
            continue;
        }
        filled.extend_from_slice(&instructions[copied..position]);
        copied = position;
        let start = instructions[position - 1].end();
        let after = &mut instructions[position];
        if after.time == start && after.duration > 1 {
            after.time += 1;
            after.duration -= 1;
        }
        let length = after.time - start;
        filled.push(Instruction::new(Category::Immed, start, 0, length as i32, pc));

        while covered <= start
            && let Some(span) = old_spans.next()
        {
            covered += i64::from(span.duration);
            spans.push(span);
        }
        let overhang = covered - start;
        if let Some(last) = spans.last_mut()
            && i64::from(last.duration) >= overhang
            && covered >= after.time
        {
            last.duration = last.duration.wrapping_sub(overhang as i32);
            let rest = StateSpan::new(last.state, overhang - length);
            spans.extend([StateSpan::new(State::Wait, length), rest]);
        }
    }
    filled.extend_from_slice(&instructions[copied..]);
    spans.extend(old_spans);
    (*instructions, *timeline) = (filled, spans);
}
