//! Judges the traces of one attempt, and adds them up for each instruction.

use std::collections::BTreeMap;
use std::fmt;

use wavelens_analysis::decode::{self, Code, Decoder, Pc, Record, Warning, Wave};

use crate::backend::{Attempt, Shortfall};

/// A file's announcements of code objects lie within this many bytes.
const ANNOUNCEMENT_BYTES: usize = 1 << 20;

/// What one instruction cost, in cycles over all traced waves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct InstructionProfile {
    /// Its code object and address.
    pub pc: Pc,
    /// Its disassembly.
    pub instruction: String,
    /// How often it ran.
    pub hit_count: u64,
    /// Its durations, stalls included.
    pub total_latency: u64,
    /// The distances from the start of the instruction before it to its own start.
    pub total_latency_with_preceding_none: u64,
}

impl InstructionProfile {
    /// `total_latency` for one hit, rounded down.
    pub fn mean_latency(&self) -> u64 {
        self.total_latency.checked_div(self.hit_count).unwrap_or(0)
    }

    /// `total_latency_with_preceding_none` for one hit, rounded down.
    pub fn mean_latency_with_preceding_none(&self) -> u64 {
        self.total_latency_with_preceding_none.checked_div(self.hit_count).unwrap_or(0)
    }
}

/// The text form of rocRoller's profiler.
impl fmt::Display for InstructionProfile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "'{}', totalLatency: {}, totalLatencyWithPrecedingNone: {}, hitcount: {}, meanLatency: {}, \
             meanLatencyWithPrecedingNone: {}",
            self.instruction,
            self.total_latency,
            self.total_latency_with_preceding_none,
            self.hit_count,
            self.mean_latency(),
            self.mean_latency_with_preceding_none(),
        )
    }
}

/// Each profile on a line, and an empty line after them.
pub fn to_text(profiles: &[InstructionProfile]) -> String {
    profiles.iter().map(|profile| format!("{profile}\n")).collect::<String>() + "\n"
}

#[derive(Default)]
struct Totals {
    by_pc: BTreeMap<Pc, InstructionProfile>,
    /// The first of the shortfalls met, in their order of importance.
    shortfall: Option<Shortfall>,
}

impl Totals {
    fn fall_short(&mut self, shortfall: Shortfall) {
        self.shortfall = Some(self.shortfall.map_or(shortfall, |earlier| earlier.min(shortfall)));
    }

    fn add(&mut self, wave: &Wave<'_>) {
        let mut previous_time = None;
        for instruction in wave.instructions {
            if instruction.pc.code_object == 0 {
                let is_announced = wave.entry.code_object != 0;
                return self.fall_short(if is_announced {
                    Shortfall::Unmatched
                } else {
                    Shortfall::Unannounced
                });
            }
            let since_previous = instruction.time
                - previous_time.replace(instruction.time).unwrap_or(instruction.time);
            let profile = self.by_pc.entry(instruction.pc).or_default();
            profile.hit_count += 1;
            profile.total_latency =
                profile.total_latency.wrapping_add_signed(instruction.duration.into());
            profile.total_latency_with_preceding_none += u64::from(since_previous as u32);
        }
    }
}

/// The profiles of a kernel from the trace of each shader engine, if those are good.
pub(crate) fn of(traces: &[Vec<u8>], code: &mut dyn Code) -> Attempt {
    let mut options = decode::Options::default();
    let announced =
        |trace: &Vec<u8>| decode::announced_code(&trace[..trace.len().min(ANNOUNCEMENT_BYTES)]);
    options.known_code = traces.iter().flat_map(announced).collect();
    let (mut decoder, mut totals) = (Decoder::new(options), Totals::default());
    for trace in traces {
        let decoded = decoder.decode_next(trace, code, &mut |record| match record {
            Record::Wave(wave) => totals.add(wave),
            Record::Warning(Warning::StitchIncomplete) => totals.fall_short(Shortfall::Unmatched),
            Record::Warning(_) => totals.fall_short(Shortfall::Incomplete),
            _ => {}
        });
        // An idle engine gives no bytes, or a header alone.
        if decoded.is_err_and(|error| !matches!(error, decode::Error::TooShort { .. })) {
            totals.fall_short(Shortfall::NotATrace);
        }
    }
    if let Some(shortfall) =
        totals.shortfall.or(totals.by_pc.is_empty().then_some(Shortfall::NoWaves))
    {
        return Err(shortfall);
    }
    let described = |(pc, profile)| {
        let instruction = code.line(pc).map(|line| line.text.to_owned()).unwrap_or_default();
        InstructionProfile { pc, instruction, ..profile }
    };
    Ok(totals.by_pc.into_iter().map(described).collect())
}
