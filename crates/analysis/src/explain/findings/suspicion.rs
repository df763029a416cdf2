//! Causes that a trace cannot prove, and what hardware counters say of them.

use serde::Serialize;
use wavelens_machine::Target;

use super::{Finding, percent};
use crate::Counters;

/// A wait lasts until the slowest of its loads is back, so a minority of misses decides it.
const LEAST_MISS_SHARE: f64 = 0.2;
const LEAST_CONFLICT_SHARE: f64 = 0.1;
const LEAST_CODE_MISS_SHARE: f64 = 0.01;

/// A possible cause, and how to confirm it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Suspicion {
    /// The cause.
    pub cause: &'static str,
    /// The hardware counters that would confirm it, for `rocprofv3 --pmc`.
    pub counters: &'static [&'static str],
}

/// What the counters say of a [`Suspicion`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
#[non_exhaustive]
pub enum CounterCheck {
    /// They bear it out.
    Confirmed {
        /// The share of misses among requests, or of conflicts among the cycles of LDS.
        share: f64,
        /// That in a clause.
        evidence: String,
    },
    /// They rule it out.
    RuledOut {
        /// The same share.
        share: f64,
        /// That in a clause.
        evidence: String,
    },
    /// The capture lacks them.
    NotCollected {
        /// The command that collects them.
        command: String,
    },
}

impl Finding {
    /// Holds its suspicion against the kernel's counters.
    pub(in crate::explain) fn check(&mut self, target: &Target, counters: Option<&Counters>) {
        let Some(Suspicion { counters: names, .. }) = self.suspicion else { return };
        let measured = counters.and_then(|all| measure(names, target, all));
        self.counter_check = Some(match measured {
            Some((share, least, what)) => {
                let evidence = format!("{} of {what}", percent(share));
                match share >= least {
                    true => CounterCheck::Confirmed { share, evidence },
                    false => CounterCheck::RuledOut { share, evidence },
                }
            }
            None => CounterCheck::NotCollected {
                command: format!(
                    "rocprofv3 --pmc {} --output-format csv -d counters -- PROGRAM",
                    names.join(" ")
                ),
            },
        });
    }
}

/// The share of bad events, the least that confirms, and what it is a share of.
fn measure(names: &[&str], target: &Target, all: &Counters) -> Option<(f64, f64, &'static str)> {
    let [first, second] = [0, 1].map(|at| all.get(names.get(at)?));
    let share = |part: f64, whole: f64| (whole > 0.0).then(|| (part / whole).min(1.0));
    let known = &target.counter_names;
    Some(if names == known.cache {
        (share(second?, first? + second?)?, LEAST_MISS_SHARE, "the requests to the L2 cache miss")
    } else if names == known.lds {
        let share = if first? == 0.0 { 0.0 } else { share(first?, second?)? };
        (share, LEAST_CONFLICT_SHARE, "the active cycles of LDS go to bank conflicts")
    } else {
        (share(first?, first? + second?)?, LEAST_CODE_MISS_SHARE, "the fetches of code miss")
    })
}
