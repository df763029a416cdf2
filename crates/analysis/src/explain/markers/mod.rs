//! The regions that a kernel names with markers, or with any shader data.

mod decode;
mod funcmap;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

pub(super) use decode::Words;

use super::spread::Samples;
use super::{Spread, ratio};

/// Shader data can be any numbers. Beyond this many names, its regions count as one.
const MOST_NAMES: usize = 256;
const OTHER_DATA: &str = "other data";

/// What makes a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RegionKind {
    /// A marker opens it, and another closes it.
    Scope,
    /// A single marker, which takes no time.
    Point,
    /// The time from a word of shader data to the wave's next, where nothing names the words.
    Data,
}

/// One passage of a wave through a region. Times are on the clock of its engine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RegionSpan {
    /// The region's name.
    pub name: Arc<str>,
    /// Its kind.
    pub kind: RegionKind,
    /// How many scopes are open around it.
    pub depth: u32,
    /// Its start.
    pub begin: i64,
    /// Its end; `None` if it was never closed.
    pub end: Option<i64>,
}

/// A region over all waves that wrote shader data, on any compute unit of the traced engines.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Region {
    /// Its name.
    pub name: Arc<str>,
    /// Its kind.
    pub kind: RegionKind,
    /// The passages through it.
    pub count: u64,
    /// Those that were never closed, and have no length.
    pub unclosed: u64,
    /// The length of the others, inner regions included.
    pub cycles: u64,
    /// Their share of the lives of those waves.
    pub share: f64,
    /// The length of each.
    pub cycles_each: Option<Spread>,
}

#[derive(Debug, Default)]
pub(super) struct RegionSums {
    /// The lengths of the closed passages, and the count of the others.
    by_name: BTreeMap<(RegionKind, Arc<str>), (Samples, u64)>,
    wave_cycles: u64,
    pub stray_closes: u64,
    pub outgrew_memory: bool,
}

impl RegionSums {
    fn entry(&mut self, mut key: (RegionKind, Arc<str>)) -> &mut (Samples, u64) {
        if key.0 == RegionKind::Data
            && self.by_name.len() >= MOST_NAMES
            && !self.by_name.contains_key(&key)
        {
            key.1 = OTHER_DATA.into();
        }
        self.by_name.entry(key).or_default()
    }

    fn add_wave(&mut self, spans: &[RegionSpan], life_cycles: u64) {
        self.wave_cycles = self.wave_cycles.saturating_add(life_cycles);
        for span in spans {
            let (lengths, unclosed) = self.entry((span.kind, span.name.clone()));
            match span.end {
                Some(end) => lengths.add(end.abs_diff(span.begin).try_into().unwrap_or(u32::MAX)),
                None => *unclosed += 1,
            }
        }
    }

    pub(super) fn merge(&mut self, other: RegionSums) {
        for (key, (lengths, unclosed)) in other.by_name {
            let sums = self.entry(key);
            sums.0.merge(&lengths);
            sums.1 += unclosed;
        }
        self.wave_cycles = self.wave_cycles.saturating_add(other.wave_cycles);
        self.stray_closes += other.stray_closes;
        self.outgrew_memory |= other.outgrew_memory;
    }

    pub(super) fn regions(&self) -> Vec<Region> {
        let regions = self.by_name.iter().map(|((kind, name), (lengths, unclosed))| Region {
            name: name.clone(),
            kind: *kind,
            count: lengths.count + unclosed,
            unclosed: *unclosed,
            cycles: lengths.sum,
            share: ratio(lengths.sum, self.wave_cycles),
            cycles_each: lengths.spread().filter(|_| *kind != RegionKind::Point),
        });
        let mut regions: Vec<_> = regions.collect();
        regions.sort_by_key(|region| Reverse(region.cycles));
        regions
    }
}
