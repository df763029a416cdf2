//! One wave file.

use std::path::Path;

use serde::Deserialize;
use wavelens_decode::{Category, Instruction, Launch, Pc, Place, State, StateSpan, Wave};

use super::scan::Scanner;
use crate::capture::{paths, text};
use crate::{Issue, IssueKind, Progress};

#[derive(Deserialize)]
struct WaveFile {
    wave: Content,
}

/// A wave without its long arrays.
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
}

pub(super) fn category(number: i64) -> Category {
    u8::try_from(number).ok().and_then(Category::from_number).unwrap_or(Category::None)
}

/// Its buffers serve one file after another: fresh memory costs a fault for each page.
#[derive(Default)]
pub(super) struct ParsedWave {
    json: Vec<u8>,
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

    /// From 0.1.7 on, AMD's decoder gives a gfx9 barrier as a message and then a wait. This makes
    /// them the one wait that earlier versions give, which begins where the message issued.
    pub(super) fn join_barriers(&mut self) {
        self.instructions.dedup_by(|wait, entry| {
            let is_pair = wait.pc == entry.pc
                && wait.pc.is_known()
                && (entry.category(), wait.category()) == (Category::Message, Category::Immed);
            if is_pair {
                let start = entry.time.wrapping_add(entry.stall().into());
                let cycles = wait.end().wrapping_sub(start);
                *entry =
                    Instruction::new(Category::Immed, start, cycles as u32, cycles as i32, wait.pc);
            }
            is_pair
        });
    }
}

/// What to make of a wave file.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub(super) pc_of_line: &'a [Pc],
    /// Timelines are a third of the bytes, and a profile has no use for them.
    pub(super) timeline: bool,
}

pub(super) fn read(
    file: &Path,
    wanted: Wanted<'_>,
    progress: &Progress,
    mut wave: ParsedWave,
) -> Result<ParsedWave, Issue> {
    let missing = || Issue::new(IssueKind::MissingWaves, "the wave file is missing").in_file(file);
    let (file, mut bytes) =
        (&paths::stored(file).ok_or_else(missing)?, std::mem::take(&mut wave.json));
    progress.add(paths::size(file));
    let parsed = text::with_text_in(&mut bytes, file, u64::MAX, |json| {
        parse(json, wanted, &mut wave).map_err(|cause| text::bad_json(file, cause))
    });
    parsed.flatten().map_err(|issue| issue.into_kind(IssueKind::UnreadableTrace))?;
    Ok(ParsedWave { json: bytes, ..wave })
}

fn parse(json: &str, wanted: Wanted<'_>, wave: &mut ParsedWave) -> Result<(), String> {
    let ParsedWave { outline, instructions, timeline, .. } = wave;
    instructions.clear();
    timeline.clear();
    // The long arrays are scanned and replaced by 0; the JSON parser gets what is left.
    let (mut left, mut rest) = (String::new(), json);
    while let Some((before, after)) = rest.split_once('"') {
        left.extend([before, "\""]);
        let mut scanner = Scanner { rest: after.as_bytes() };
        let is_array = scanner.take(b':') && scanner.take(b'[');
        let scanned = match before {
            "instructions" if is_array => scanner.rows(|[time, kind, stall, duration, line]| {
                let pc = wanted.pc_of_line.get(line as usize).copied().unwrap_or_default();
                instructions.push(Instruction::new(
                    category(kind),
                    time,
                    stall as u32,
                    duration as i32,
                    pc,
                ));
            }),
            "timeline" if is_array && wanted.timeline => {
                scanner.rows(|row| timeline.push(span(row)))
            }
            "timeline" | "waitcnt" if is_array => scanner.skip_array(),
            _ => {
                rest = after;
                continue;
            }
        };
        let offset = json.len() - scanner.rest.len();
        scanned.ok_or_else(|| format!("its {before} list breaks off at byte {offset}"))?;
        left.push_str(":0");
        rest = &json[offset..];
    }
    let WaveFile { wave: content } =
        serde_json::from_str(&(left + rest)).map_err(|cause| cause.to_string())?;

    let mut launch = Launch::default();
    (launch.me, launch.pipe) = (content.me_id, content.pipe_id);
    (launch.workgroup, launch.cluster) = (content.workgroup_id, content.cluster_id);
    outline.place = Place { cu: content.cu, simd: content.simd, slot: content.slot };
    outline.entry = instructions.first().map_or(Pc::UNKNOWN, |first| first.pc);
    (outline.launch, outline.begin, outline.end) = (launch, content.begin, content.end);
    Ok(())
}

fn span([number, duration]: [i64; 2]) -> StateSpan {
    let states = [State::Idle, State::Exec, State::Wait, State::Stall];
    let state = states.into_iter().find(|state| *state as i64 == number).unwrap_or(State::Empty);
    StateSpan { state, duration: duration as i32 }
}
