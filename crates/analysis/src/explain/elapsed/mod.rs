//! How long a kernel ran: from its first wave's start to its last one's end.

mod launches;

use serde::Serialize;

pub(super) use launches::{EngineLaunch, Launches};

use super::Spread;
use crate::clock::microseconds;
use crate::{Clocks, IssueKind, Origin, Profile};

/// The time of one launch. Every compute unit of a traced engine reports the starts and ends of its
/// waves, so this covers far more than the waves whose instructions were traced.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Elapsed {
    /// The span on the engine where it is longest.
    pub cycles: u64,
    /// The same as a time, where the clock is known.
    pub microseconds: Option<f64>,
    /// The rate of the shader clock, from the trace's readings of the real-time clock.
    pub clock_hz: Option<f64>,
    /// Why `cycles` may not be the time of the launch. `None` if it can be trusted.
    pub doubt: Option<Doubt>,
    /// The engines that ran a wave of the kernel.
    pub engines: Vec<EngineSpan>,
}

/// A kernel's time on one shader engine.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EngineSpan {
    /// The engine's number.
    pub engine: u32,
    /// The first start of a wave, on the engine's clock.
    pub begin: i64,
    /// From there to the last end.
    pub cycles: u64,
    /// The waves that started.
    pub waves: u64,
    /// The mean life of a wave in each round: the waves that fill the engine once, in their order.
    /// The first is left out, since it meets cold caches in every launch.
    pub round_cycles: Option<Spread>,
}

/// Why a span may not be the time of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Doubt {
    /// The trace ends while waves run, or starts after they did.
    CutShort,
    /// Part of the trace was lost.
    LostData,
    /// The trace has several launches of the kernel, and the span includes the time between them.
    SeveralLaunches,
    /// Another kernel ran at the same time.
    SeveralKernels,
    /// Waves were pre-empted, and the span includes the pause.
    PreEmpted,
}

impl Doubt {
    /// A clause for people, to follow "since".
    pub fn reason(self) -> &'static str {
        match self {
            Doubt::CutShort => "the trace does not hold the whole launch",
            Doubt::LostData => "part of the trace was lost",
            Doubt::SeveralLaunches => "the trace holds several launches of the kernel",
            Doubt::SeveralKernels => "another kernel ran at the same time",
            Doubt::PreEmpted => "waves were pre-empted",
        }
    }

    fn of_profile(Profile { health, origin, .. }: &Profile) -> Option<Doubt> {
        // A JSON folder has the starts and ends in a file of their own.
        let lacks_a_trace = *origin == Origin::Traces && health.has(IssueKind::UnreadableTrace);
        let lost = health.has(IssueKind::DataLost) || health.has(IssueKind::Damaged);
        let all = [
            (Doubt::LostData, lost || lacks_a_trace),
            (Doubt::PreEmpted, health.has(IssueKind::ContextSwitches)),
        ];
        all.into_iter().find_map(|(doubt, applies)| applies.then_some(doubt))
    }
}

impl Elapsed {
    pub(super) fn of(engines: &[EngineLaunch], clocks: &Clocks, profile: &Profile) -> Option<Self> {
        let cycles =
            engines.iter().map(|engine| engine.span.cycles).max().filter(|most| *most > 0)?;
        let doubts = engines.iter().filter_map(|engine| engine.doubt);
        Some(Elapsed {
            cycles,
            microseconds: clocks.shader_hz.map(|hz| microseconds((cycles, hz))),
            clock_hz: clocks.shader_hz,
            doubt: doubts.chain(Doubt::of_profile(profile)).min(),
            engines: engines.iter().map(|engine| engine.span).collect(),
        })
    }

    /// Its cycles, unless there is a doubt.
    pub fn trusted_cycles(&self) -> Option<u64> {
        self.doubt.is_none().then_some(self.cycles)
    }
}
