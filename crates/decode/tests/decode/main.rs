//! The decoder through its public interface.

mod classify;
mod code_objects;
mod damage;
mod gfx9;
mod long_waves;
mod mi400;
mod rdna;
mod records;
mod stitching;

use wavelens_decode::tokens::{Field, Kind};
use wavelens_decode::write::TraceWriter;
use wavelens_decode::*;
use wavelens_testkit::listing::Listing;

const PLACE: Place = Place { cu: 0, simd: 0, slot: 0 };
/// The raw address at which [`started`] starts its wave.
const ENTRY: u64 = 0x1000;

#[derive(Debug)]
struct OwnedWave {
    head: Wave<'static>,
    instructions: Vec<Instruction>,
    timeline: Vec<(State, i32)>,
}

impl OwnedWave {
    /// Category, time, stall and duration.
    fn timing(&self) -> Vec<(Category, i64, u32, i32)> {
        self.instructions.iter().map(|i| (i.category(), i.time, i.stall(), i.duration)).collect()
    }

    /// The line of a listing at [`ENTRY`] for each instruction, or -1.
    fn lines(&self) -> Vec<i64> {
        let line = |pc: Pc| if pc.is_known() { (pc.address - ENTRY) as i64 / 4 } else { -1 };
        self.instructions.iter().map(|instruction| line(instruction.pc)).collect()
    }
}

#[derive(Debug, Default)]
struct Decoded {
    waves: Vec<OwnedWave>,
    occupancy: Vec<Occupancy>,
    counters: Vec<CounterSample>,
    shader_data: Vec<ShaderData>,
    real_time: Vec<RealTime>,
    other_simd: Vec<OtherSimd>,
    events: Vec<Event>,
    dispatches: Vec<Dispatch>,
    warnings: Vec<Warning>,
}

fn decode_with(options: Options, trace: &[u8], mut listing: &Listing) -> Result<Decoded, Error> {
    let mut all = Decoded::default();
    Decoder::new(options).decode(trace, &mut listing, &mut |record| match record {
        Record::Wave(wave) => {
            let mut head = Wave::default();
            (head.place, head.launch, head.entry) = (wave.place, wave.launch, wave.entry);
            (head.begin, head.end, head.complete) = (wave.begin, wave.end, wave.complete);
            head.contexts = wave.contexts;
            let timeline = wave.timeline.iter().map(|span| (span.state, span.duration)).collect();
            all.waves.push(OwnedWave { head, instructions: wave.instructions.to_vec(), timeline });
        }
        Record::Occupancy(list) => all.occupancy.extend(list),
        Record::Counters(list) => all.counters.extend(list),
        Record::ShaderData(list) => all.shader_data.extend(list),
        Record::RealTime(list) => all.real_time.extend(list),
        Record::OtherSimd(list) => all.other_simd.extend(list),
        Record::Event(event) => all.events.push(event),
        Record::Dispatch(dispatch) => all.dispatches.push(dispatch),
        Record::Warning(warning) => all.warnings.push(warning),
        _ => {}
    })?;
    Ok(all)
}

fn decode(trace: &[u8], listing: &Listing) -> Decoded {
    decode_with(Options::default(), trace, listing).unwrap()
}

fn decode_as_0_2(trace: &[u8], listing: &Listing) -> Decoded {
    let mut options = Options::default();
    options.timing = Timing::V0_2;
    decode_with(options, trace, listing).unwrap()
}

fn listing(lines: &[&str]) -> Listing {
    Listing::new(Pc::new(0, ENTRY), lines)
}

fn finish(writer: TraceWriter) -> Decoded {
    decode(&writer.finish(), &Listing::default())
}

/// A trace in which a wave has started at [`ENTRY`], in [`PLACE`] at cycle 100.
fn started(family: Family) -> TraceWriter {
    start(TraceWriter::new(family))
}

fn start(mut writer: TraceWriter) -> TraceWriter {
    writer.dispatch(ENTRY, [64, 1, 1], [0, 0]).at(100).start_wave(PLACE);
    writer
}

/// A WAVE_START in [`PLACE`] that marks a context switch.
fn switch_context(writer: &mut TraceWriter, count: u64) -> &mut TraceWriter {
    writer.token(Kind::WaveStart, &[(Field::Count, count)])
}

fn hex(text: &str) -> Vec<u8> {
    let digits: Vec<_> = text.chars().filter_map(|digit| digit.to_digit(16)).collect();
    digits.chunks(2).map(|pair| (pair[0] << 4 | pair[1]) as u8).collect()
}
