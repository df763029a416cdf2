//! A run as the wave records that the decoder would give for a trace of it.

use wavelens_decode::{Category, Instruction, Place, State, StateSpan, Wave};

use super::op::{Kind, Op};
use super::run::{Run, WaveRun};
use super::workload::Step;
use crate::{Action, Descriptor, Traits};

impl Run<'_> {
    /// Hands each wave to `sink`, in the order in which they end, with the row of each instruction.
    pub fn records(&self, mut sink: impl FnMut(&Wave<'_>, &[u32])) {
        let mut order: Vec<_> = self.waves.iter().collect();
        order.sort_by_key(|wave| wave.end);
        for run in order {
            let (instructions, rows) = self.instructions(run);
            let timeline = timeline(run, &instructions);
            let mut wave = Wave::default();
            wave.place = Place { cu: 0, simd: run.simd, slot: run.slot };
            wave.entry = instructions.first().map(|first| first.pc).unwrap_or_default();
            (wave.begin, wave.end, wave.complete) = (run.begin as i64, run.end as i64, true);
            (wave.instructions, wave.timeline) = (&instructions, &timeline);
            sink(&wave, &rows);
        }
    }

    fn instructions(&self, run: &WaveRun) -> (Vec<Instruction>, Vec<u32>) {
        let (code, mut previous_end) = (self.workload.code, run.begin);
        let (turn, is_execution) = (*code.target().turn_cycles, *code.target().traces_execution);
        let traced = |(op, ..): &(&Op, _, _)| op.is_instruction() && op.kind != Kind::Silent;
        let steps = self.steps(run).filter(traced).map(|(op, step, timed)| {
            let row = op.row as usize;
            let category = category(op, step, &code[row]);
            let (time, issue, end) = match category {
                // Such an instruction is traced only as it ends.
                Category::Immed if is_execution => {
                    let passed = timed.issue() + op.own_cycles().saturating_sub(1);
                    (previous_end.min(passed), passed, passed + 1)
                }
                Category::Immed => {
                    let end = timed.issue() + op.own_cycles();
                    (previous_end.min(timed.issue()), end, end)
                }
                _ => {
                    let attempt = timed.issue() - timed.blocked_cycles();
                    let is_vector = category == Category::Valu && is_execution;
                    let busy = match op.kind {
                        _ if is_vector => op.cycles.into(),
                        Kind::Matrix | Kind::Branch => turn.into(),
                        _ => op.own_cycles(),
                    };
                    (attempt, timed.issue(), timed.issue() + busy)
                }
            };
            previous_end = end;
            let [stall, duration] = [issue, end].map(|cycle| cycle - time);
            let pc = code.pc(row);
            (Instruction::new(category, time as i64, stall as u32, duration as i32, pc), op.row)
        });
        steps.unzip()
    }
}

fn category(op: &Op, step: Step, instruction: &Descriptor) -> Category {
    match op.kind {
        Kind::Valu(_) | Kind::Packed | Kind::Transcendental | Kind::Matrix => Category::Valu,
        Kind::Salu => Category::Salu,
        Kind::ScalarLoad => Category::Smem,
        Kind::Lds => Category::Lds,
        Kind::Memory if instruction.has(Traits::BUFFER) => Category::Vmem,
        Kind::Memory => Category::Flat,
        Kind::Branch if step.jumps() => Category::Jump,
        Kind::Branch => Category::Next,
        _ if instruction.action == Action::End => Category::Message,
        _ => Category::Immed,
    }
}

fn timeline(run: &WaveRun, instructions: &[Instruction]) -> Vec<StateSpan> {
    let (mut spans, mut now) = (Vec::<StateSpan>::new(), run.begin as i64);
    let mut extend = |state, until: i64| {
        let duration = (until - now).max(0) as i32;
        now = now.max(until);
        match spans.last_mut() {
            _ if duration == 0 => {}
            Some(last) if last.state == state => {
                last.duration = last.duration.saturating_add(duration)
            }
            _ => spans.push(StateSpan { state, duration }),
        }
    };
    for instruction in instructions {
        let is_wait = instruction.category() == Category::Immed;
        let issue = instruction.time + i64::from(instruction.stall());
        extend(State::Idle, instruction.time);
        extend(if is_wait { State::Wait } else { State::Stall }, issue);
        extend(State::Exec, instruction.end());
    }
    extend(State::Idle, run.end as i64);
    spans
}
