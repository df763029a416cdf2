//! Writes the files of one shader engine, and keeps what the dispatch's files say of it.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use serde::Serialize;
use wavelens_analysis::ListedWave;
use wavelens_analysis::decode::{Occupancy, Record};

use super::code::Lines;
use super::states::States;
use super::{or_null, samples, save, waitcnt};
use crate::pass::Sink;

/// The name of a file, with its first and last cycle.
pub(super) type Listed = (String, i64, i64);

#[derive(Default)]
pub(super) struct Written {
    pub(super) number: u32,
    /// By SIMD, slot and serial.
    pub(super) waves: BTreeMap<u8, BTreeMap<u8, BTreeMap<usize, Listed>>>,
    pub(super) shader_data: Vec<Listed>,
    pub(super) other_simd: Vec<Listed>,
    pub(super) occupancy: Vec<Occupancy>,
    pub(super) real_time: Vec<(i64, u64)>,
    pub(super) real_time_hz: u64,
    pub(super) states: States,
}

pub(super) struct EngineFiles<'a> {
    folder: &'a Path,
    lines: &'a Lines,
    program: &'a waitcnt::Program,
    counters: Vec<samples::CounterRow>,
    written: Written,
}

/// Time, category, stall, duration and line.
type InstructionRow = (i64, u8, u32, i32, u32);
/// The line of a wait, and that of each operation with a 0.
type WaitRow = (u32, Vec<(u32, u8)>);

/// Members are in the order of their names, as in rocprofv3's files.
#[derive(Serialize)]
struct WaveFile {
    duration: i64,
    name: String,
    num_insts: usize,
    num_stitched: usize,
    wave: WaveContent,
}

#[derive(Serialize)]
struct WaveContent {
    begin: i64,
    cu: u8,
    end: i64,
    id: usize,
    instructions: Option<Vec<InstructionRow>>,
    simd: u8,
    slot: u8,
    timeline: Option<Vec<(i32, i32)>>,
    waitcnt: Option<Vec<WaitRow>>,
}

impl<'a> EngineFiles<'a> {
    pub(super) fn new(
        folder: &'a Path,
        number: u32,
        lines: &'a Lines,
        program: &'a waitcnt::Program,
    ) -> EngineFiles<'a> {
        let written = Written { number, ..Written::default() };
        EngineFiles { folder, lines, program, counters: Vec::new(), written }
    }

    pub(super) fn finish(mut self) -> io::Result<Written> {
        self.written.states.finish(self.folder)?;
        samples::write_counters(self.folder, self.written.number, self.counters)?;
        Ok(self.written)
    }

    fn content(&self, wave: &ListedWave<'_>, id: usize) -> WaveContent {
        let instructions = wave.steps().map(|(it, row)| {
            (it.time, it.category() as u8, it.stall(), it.duration, self.lines.of(row))
        });
        let timeline = wave.timeline.iter().map(|span| (span.state as i32, span.duration));
        let line = |row| self.lines.of(Some(row));
        let waits = self.program.waits(wave.rows).into_iter().map(|(wait, retired)| {
            (line(wait), retired.into_iter().map(|row| (line(row), 0)).collect())
        });
        WaveContent {
            begin: wave.begin,
            cu: wave.place.cu,
            end: wave.end,
            id,
            instructions: or_null(instructions.collect()),
            simd: wave.place.simd,
            slot: wave.place.slot,
            timeline: or_null(timeline.collect()),
            waitcnt: or_null(waits.collect()),
        }
    }
}

impl Sink for EngineFiles<'_> {
    fn wave(&mut self, wave: &ListedWave<'_>) -> io::Result<()> {
        if wave.instructions.is_empty() && wave.timeline.len() < 3 {
            return Ok(());
        }
        let (engine, simd, slot) = (self.written.number, wave.place.simd, wave.place.slot);
        let in_slot = self.written.waves.entry(simd).or_default().entry(slot).or_default();
        let serial = in_slot.len();
        let name = format!("se{engine}_sm{simd}_sl{slot}_wv{serial}.json");
        in_slot.insert(serial, (name.clone(), wave.begin, wave.end));
        self.written.states.add(wave, self.folder)?;
        let file = WaveFile {
            duration: wave.end.wrapping_sub(wave.begin),
            name: format!("SE{engine}"),
            num_insts: wave.instructions.len(),
            num_stitched: wave.instructions.len(),
            wave: self.content(wave, serial),
        };
        save(self.folder, &name, &file)
    }

    fn record(&mut self, record: Record<'_>) -> io::Result<()> {
        let (folder, written) = (self.folder, &mut self.written);
        match record {
            Record::Occupancy(changes) => written.occupancy.extend(changes),
            Record::Counters(taken) => self.counters.extend(taken.iter().map(samples::counter_row)),
            Record::RealTime(pairs) => {
                written.real_time.extend(pairs.iter().map(|pair| (pair.cycle, pair.tick)));
            }
            Record::RealTimeFrequency(hz) => written.real_time_hz = hz,
            Record::ShaderData(words) => {
                let name =
                    format!("shaderdata_{}_{}.json", written.number, written.shader_data.len());
                written.shader_data.push(samples::write_shader_data(folder, name, words)?);
            }
            Record::OtherSimd(issued) => {
                let name =
                    format!("other_simd_se{}_{}.json", written.number, written.other_simd.len());
                written.other_simd.push(samples::write_other_simd(folder, name, issued)?);
            }
            _ => {}
        }
        Ok(())
    }
}
