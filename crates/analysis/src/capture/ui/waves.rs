//! One wave file.

use std::path::Path;

use serde::Deserialize;
use wavelens_decode::{Category, Instruction, Launch, Pc, Place, State, StateSpan, Wave};

use super::loses_waves;
use super::numbers::{Numbers, or_empty};
use crate::capture::text;
use crate::{Issue, IssueKind, Progress};

#[derive(Deserialize)]
struct WaveFile {
    wave: Content,
}

#[derive(Deserialize)]
struct Content {
    cu: u8,
    simd: u8,
    slot: u8,
    begin: i64,
    end: i64,
    #[serde(default)]
    me_id: u8,
    #[serde(default)]
    pipe_id: u8,
    workgroup_id: Option<u8>,
    #[serde(default)]
    cluster_id: u8,
    #[serde(deserialize_with = "or_empty")]
    instructions: Vec<NumberedInstruction>,
    #[serde(default, deserialize_with = "or_empty")]
    timeline: Vec<Numbers<2>>,
}

/// An instruction whose address is still its line number in `code.json`.
#[derive(Deserialize)]
#[serde(from = "Numbers<5>")]
struct NumberedInstruction(Instruction);

impl From<Numbers<5>> for NumberedInstruction {
    #[inline]
    fn from(Numbers([time, number, stall, duration, line]): Numbers<5>) -> Self {
        let line = Pc::new(0, line as u64);
        Self(Instruction::new(category(number), time, stall as u32, duration as i32, line))
    }
}

pub(super) fn category(number: i64) -> Category {
    u8::try_from(number).ok().and_then(Category::from_number).unwrap_or(Category::None)
}

pub(super) struct ParsedWave {
    outline: Wave<'static>,
    instructions: Vec<Instruction>,
    timeline: Vec<StateSpan>,
}

impl ParsedWave {
    pub(super) fn wave(&self) -> Wave<'_> {
        let mut wave = self.outline;
        (wave.instructions, wave.timeline) = (&self.instructions, &self.timeline);
        wave
    }
}

pub(super) fn read(
    file: &Path,
    pc_of_line: &[Pc],
    progress: &Progress,
) -> Result<ParsedWave, Issue> {
    let Ok(metadata) = file.metadata() else {
        return Err(Issue::new(IssueKind::MissingWaves, "the wave file is missing").in_file(file));
    };
    let parsed = text::read_json(file).map_err(loses_waves);
    progress.add(metadata.len());
    let WaveFile { wave: content } = parsed?;

    let addressed = |NumberedInstruction(mut instruction)| {
        instruction.pc =
            pc_of_line.get(instruction.pc.address as usize).copied().unwrap_or_default();
        instruction
    };
    let instructions: Vec<_> = content.instructions.into_iter().map(addressed).collect();

    let mut launch = Launch::default();
    (launch.me, launch.pipe) = (content.me_id, content.pipe_id);
    (launch.workgroup, launch.cluster) = (content.workgroup_id, content.cluster_id);
    let mut outline = Wave::default();
    outline.place = Place { cu: content.cu, simd: content.simd, slot: content.slot };
    outline.entry = instructions.first().map_or(Pc::UNKNOWN, |first| first.pc);
    (outline.launch, outline.begin, outline.end) = (launch, content.begin, content.end);
    Ok(ParsedWave {
        outline,
        instructions,
        timeline: content.timeline.into_iter().map(span).collect(),
    })
}

fn span(Numbers([number, duration]): Numbers<2>) -> StateSpan {
    let states = [State::Idle, State::Exec, State::Wait, State::Stall];
    let state = states.into_iter().find(|state| *state as i64 == number).unwrap_or(State::Empty);
    StateSpan { state, duration: duration as i32 }
}
