//! What a run assumes beyond the code and the GPU's facts.

use serde::Serialize;

use crate::Target;

/// How memory behaves, and which parts of the machine are idealised.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Conditions {
    /// The mean time from a vector load to the end of the wait for it, where nothing queues.
    pub memory_latency_cycles: f64,
    /// Its standard deviation over time, as a share of the mean.
    pub memory_latency_spread: f64,
    /// The bytes that the waves asked for at once where that latency was seen. Without them, the
    /// latency is the same for all code.
    pub burst_bytes: Option<f64>,
    /// How many times longer an access takes the path to the cache than one whose lanes are adjacent.
    pub memory_path_slowdown: f64,
    /// The limit on what comes from beyond the caches, if there is one.
    pub dram: Option<DramLimit>,
    /// The time from a scalar load to the end of the wait for it.
    pub scalar_latency_cycles: f64,
    /// How many times longer an access takes in the LDS than without bank conflicts.
    pub lds_slowdown: f64,
    /// Whether what a load leaves of a cache line is always still there in the next iteration.
    #[serde(skip)]
    pub keeps_lines: bool,
    /// Whether fetch is never late. Edited code has no addresses, so it is compared like this.
    #[serde(skip)]
    pub has_ideal_fetch: bool,
}

/// The mean rate at which the GPU's memory serves the modelled SIMDs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct DramLimit {
    /// Which accesses go there.
    pub traffic: DramTraffic,
    /// The rate. Bursts can be faster, since other compute units have theirs at other times.
    pub bytes_per_cycle: f64,
}

/// The accesses that miss the caches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DramTraffic {
    /// Those that the code marks as not to be kept there.
    Streaming,
    /// All.
    All,
}

impl Conditions {
    /// Every access hits the first cache, and no bank conflicts.
    pub fn ideal(target: &Target) -> Conditions {
        Conditions {
            memory_latency_cycles: (*target.timing.cache_hit).into(),
            memory_latency_spread: 0.0,
            burst_bytes: None,
            memory_path_slowdown: 1.0,
            dram: None,
            scalar_latency_cycles: (*target.timing.scalar_cache_hit).into(),
            lds_slowdown: 1.0,
            keeps_lines: true,
            has_ideal_fetch: false,
        }
    }

    /// A clause for people.
    pub fn describe(&self) -> String {
        let (mean, spread) = (self.memory_latency_cycles, self.memory_latency_spread);
        let spread = (spread > 0.0).then(|| format!(" ± {:.0}", spread * mean));
        let burst = self.burst_bytes.filter(|bytes| *bytes >= 1000.0);
        let burst = burst.map(|bytes| format!(" with {:.0} kB in flight", bytes / 1000.0));
        let limit = self.dram.map(|DramLimit { traffic, bytes_per_cycle }| {
            let which =
                if traffic == DramTraffic::All { "all accesses" } else { "streaming accesses" };
            format!(", {which} get at most {bytes_per_cycle:.1} bytes a cycle")
        });
        let slowdown = self.lds_slowdown;
        let lds = (slowdown > 1.0)
            .then(|| format!(", the LDS is {slowdown:.1} times slower than at best"));
        let slowdown = self.memory_path_slowdown;
        let path = (slowdown > 1.0).then(|| {
            format!(", accesses take the path to the cache {slowdown:.1} times longer than at best")
        });
        let [spread, burst, limit, path, lds] =
            [spread, burst, limit, path, lds].map(Option::unwrap_or_default);
        let scalar = self.scalar_latency_cycles;
        format!(
            "a load takes {mean:.0}{spread} cycles{burst}{limit}{path}{lds}, and a scalar load {scalar:.0}"
        )
    }
}

impl DramLimit {
    /// The share of the modelled SIMDs when all compute units of the product ask at once.
    pub fn sustained_bytes_per_cycle(target: &Target) -> Option<f64> {
        let (chip, timing) = (target.chip?, target.timing);
        let all = *chip.peak_memory_bytes_per_second / *chip.peak_clock_hz;
        let simds = *chip.compute_units * target.simds_per_compute_unit();
        Some(all * *timing.sustained_memory_share * f64::from(*timing.simds) / f64::from(simds))
    }
}
