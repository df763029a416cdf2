//! From the shader data of one engine to the regions of its waves.

use std::collections::BTreeMap;
use std::sync::Arc;

use wavelens_decode::{EventKind, Occupancy, Place, Record, ShaderData};

use super::funcmap::{Clock, Funcmap};
use super::{RegionKind, RegionSpan, RegionSums};
use crate::Dispatch;
use crate::KernelIndex;

/// What is kept until the engine ends: a marker's time can depend on any other marker.
#[derive(Debug, Default)]
pub(in crate::explain) struct Words {
    words: BTreeMap<Place, Vec<ShaderData>>,
    changes: BTreeMap<Place, Vec<Occupancy>>,
    losses: Vec<i64>,
    outgrew_memory: bool,
}

/// A wave that wrote something.
struct Writer<'a> {
    start: &'a Occupancy,
    kernel: usize,
    end: Option<i64>,
    words: &'a [ShaderData],
}

struct Marker {
    time: i64,
    closes: bool,
    opens: bool,
    id: u32,
    /// The shader clock that the word carries.
    stamp: Option<(Clock, i64)>,
}

impl Words {
    pub(in crate::explain) fn note(&mut self, record: Record<'_>) {
        match record {
            _ if self.outgrew_memory => {}
            Record::ShaderData(all) => {
                for word in all.iter().filter(|word| !word.privileged) {
                    let words = self.words.entry(word.place).or_default();
                    if words.try_reserve(1).is_err() {
                        *self = Words { outgrew_memory: true, ..Words::default() };
                        return;
                    }
                    words.push(*word);
                }
            }
            Record::Occupancy(all) => {
                all.iter().for_each(|one| self.changes.entry(one.place).or_default().push(*one))
            }
            Record::Event(event) if event.kind == EventKind::PacketLoss => {
                self.losses.push(event.time)
            }
            _ => {}
        }
    }

    /// Adds to the sums of each kernel, and gives `keep` the place, start and regions of each wave.
    pub(in crate::explain) fn decode(
        mut self,
        dispatch: &Dispatch,
        index: &KernelIndex<'_>,
        kernels: &mut [&mut RegionSums],
        mut keep: impl FnMut(Place, i64, Vec<RegionSpan>),
    ) {
        kernels.iter_mut().for_each(|sums| sums.outgrew_memory |= self.outgrew_memory);
        self.losses.sort_unstable();
        let writers = self.writers(index);
        let mut maps = BTreeMap::new();
        for id in writers.iter().map(|writer| writer.start.entry.code_object) {
            maps.entry(id)
                .or_insert_with(|| dispatch.funcmap(id).map(|text| Funcmap::parse(&text)));
        }
        let map_of = |writer: &Writer<'_>| maps[&writer.start.entry.code_object].as_ref();
        let mut delays = Delays::default();
        for writer in &writers {
            let markers = map_of(writer).into_iter().flat_map(|map| markers(writer.words, map));
            markers.for_each(|marker| _ = delays.correct(writer.start.place, &marker));
        }
        for writer in &writers {
            let (sums, place) = (&mut kernels[writer.kernel], writer.start.place);
            let spans = match map_of(writer) {
                Some(map) => {
                    let timed = markers(writer.words, map)
                        .map(|marker| Marker { time: delays.correct(place, &marker), ..marker });
                    scopes(timed, map, &mut sums.stray_closes)
                }
                None => stretches(writer),
            };
            let last_word = writer.words.last().map(|word| word.time);
            let life = writer.end.max(last_word).map_or(0, |end| end.abs_diff(writer.start.time));
            sums.add_wave(&spans, life);
            keep(place, writer.start.time, spans);
        }
    }

    /// A word belongs to the wave that last started in its slot, even if that has ended.
    fn writers(&self, index: &KernelIndex<'_>) -> Vec<Writer<'_>> {
        let mut writers = Vec::new();
        for (place, words) in &self.words {
            let changes = self.changes.get(place).map_or(&[][..], Vec::as_slice);
            let from = |time: i64| words.partition_point(|word| word.time < time);
            for (at, start) in changes.iter().enumerate().filter(|(_, change)| change.start) {
                let later = &changes[at + 1..];
                let next_start = later.iter().find(|change| change.start).map(|next| next.time);
                let end = later.first().filter(|change| !change.start).map(|end| end.time);
                // After a loss, data can no longer be told from markers.
                let loss = self.losses.get(self.losses.partition_point(|loss| *loss < start.time));
                let loss = loss.copied().filter(|loss| end.is_none_or(|end| *loss <= end));
                let until = next_start.into_iter().chain(loss).min().map_or(words.len(), from);
                let own = words.get(from(start.time)..until).filter(|own| !own.is_empty());
                if let Some((kernel, words)) = index.of(start.entry).zip(own) {
                    writers.push(Writer {
                        start,
                        kernel,
                        end: end.filter(|_| loss.is_none()),
                        words,
                    });
                }
            }
        }
        writers
    }
}

fn markers<'a>(words: &'a [ShaderData], map: &'a Funcmap) -> impl Iterator<Item = Marker> + 'a {
    let mut words = words.iter();
    std::iter::from_fn(move || {
        let word = words.next()?;
        let (closes, opens) = (word.value & 1 != 0, word.value & 2 != 0);
        let mut marker =
            Marker { time: word.time, closes, opens, id: word.value >> 2, stamp: None };
        if let Some(clock) = map.clock.filter(|_| !word.immediate) {
            let id = word.value << clock.bits >> clock.bits >> 2;
            if map.names.contains_key(&id) || (id == 0 && closes && !opens) {
                let stamp = i64::from(word.value >> (32 - clock.bits)) << clock.shift;
                (marker.id, marker.stamp) = (id, Some((clock, stamp)));
            }
        }
        let payload = map.payloads.get(&marker.id).filter(|_| opens || !closes);
        words.by_ref().take(payload.map_or(0, |count| *count as usize)).for_each(drop);
        Some(marker)
    })
}

/// For each compute unit, SIMD and clock: the first marker's lag, and the least delay beside it.
#[derive(Default)]
struct Delays(BTreeMap<(u8, u8, Clock), (i64, i64)>);

impl Delays {
    /// The marker's time without the varying part of its delay, once all markers were seen.
    fn correct(&mut self, place: Place, marker: &Marker) -> i64 {
        let Some((clock, stamp)) = marker.stamp else { return marker.time };
        let lag = marker.time.wrapping_sub(stamp);
        let (first_lag, least) = self.0.entry((place.cu, place.simd, clock)).or_insert((lag, 0));
        let unused_bits = i64::BITS - clock.bits - clock.shift;
        let delay = lag.wrapping_sub(*first_lag) << unused_bits >> unused_bits;
        *least = delay.min(*least);
        marker.time.saturating_sub((delay - *least - ((1 << clock.shift) - 1)).max(0))
    }
}

fn scopes(
    markers: impl Iterator<Item = Marker>,
    map: &Funcmap,
    stray_closes: &mut u64,
) -> Vec<RegionSpan> {
    let (mut spans, mut open) = (Vec::<RegionSpan>::new(), Vec::<usize>::new());
    for Marker { time, closes, opens, id, .. } in markers {
        match open.pop_if(|_| closes) {
            Some(at) => spans[at].end = Some(time.max(spans[at].begin)),
            None => *stray_closes += u64::from(closes),
        }
        if opens || (!closes && id != 0) {
            let name = map.names.get(&id).cloned().unwrap_or_else(|| format!("marker {id}").into());
            let (kind, end) =
                if opens { (RegionKind::Scope, None) } else { (RegionKind::Point, Some(time)) };
            let depth = open.len() as u32;
            open.extend(opens.then_some(spans.len()));
            spans.push(RegionSpan { name, kind, depth, begin: time, end });
        }
    }
    spans
}

/// Without names, each word starts a region that lasts until the next one.
fn stretches(writer: &Writer<'_>) -> Vec<RegionSpan> {
    let ends = writer.words.iter().skip(1).map(|next| Some(next.time)).chain([writer.end]);
    let stretch = |(word, end): (&ShaderData, Option<i64>)| RegionSpan {
        name: Arc::from(format!("data {:#x}", word.value)),
        kind: RegionKind::Data,
        depth: 0,
        begin: word.time,
        end: end.map(|end| end.max(word.time)),
    };
    writer.words.iter().zip(ends).map(stretch).collect()
}
