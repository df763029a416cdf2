//! The waves, instructions, occupancy and counters of dispatches. A cycle shows as a nanosecond.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::{self, Write};

use wavelens_analysis::decode::{CounterSample, Place, Record};
use wavelens_analysis::explain::RegionSpan;
use wavelens_analysis::{ClockReadings, Clocks, Dispatch, Fold, ListedWave};
use wavelens_output::text::dispatch_label;

use super::lanes::Lanes;
use super::markers;
use super::writer::{Label, TrackId, Value, Writer};
use crate::kernels;
use crate::pass::{self, Sink};

/// Writes one group of tracks for each dispatch. Each counts from its own origin.
pub fn write(out: &mut dyn Write, dispatches: &[Dispatch]) -> io::Result<()> {
    let mut writer = Writer::new(out)?;
    writer.sign(0, "one nanosecond stands for one shader cycle")?;
    (0..)
        .zip(dispatches)
        .try_for_each(|(rank, dispatch)| write_dispatch(&mut writer, dispatch, rank))
}

fn write_dispatch(writer: &mut Writer<'_>, dispatch: &Dispatch, rank: i32) -> io::Result<()> {
    let readings = dispatch.fold(|_| Readings(ClockReadings::default()), |readings| readings.0);
    let clocks = Clocks::align(&readings.value);
    let group = write_heading(writer, dispatch, &clocks, rank)?;
    let sources: Vec<_> =
        dispatch.listing().rows().iter().map(|row| row.source.to_string()).collect();
    let (regions, mut next_wave_id) = (markers::regions(dispatch), 0);
    for (engine, offset_cycles) in dispatch.engines().iter().zip(clocks.offset_cycles) {
        let name = format!("SE {}", engine.number);
        let tracks = EngineTracks {
            track: writer.ranked(Some(group), &name, engine.number.cast_signed())?,
            writer,
            dispatch,
            sources: &sources,
            regions: &regions,
            offset_cycles,
            next_wave_id,
            simds: BTreeMap::new(),
            slots: BTreeMap::new(),
            counters: BTreeMap::new(),
            occupancy_changes: BTreeMap::new(),
        };
        next_wave_id = pass::read(dispatch, engine, tracks)?.finish()?;
    }
    Ok(())
}

/// The dispatch's track, with what a reader must know before trusting it.
fn write_heading(
    writer: &mut Writer<'_>,
    dispatch: &Dispatch,
    clocks: &Clocks,
    rank: i32,
) -> io::Result<TrackId> {
    let (health, name) = (&dispatch.profile().health, dispatch_label(dispatch));
    let title = if health.is_partial() { format!("{name} (partial)") } else { name.clone() };
    let group = writer.ranked(None, &title, rank)?;
    let location = dispatch.location();
    let arguments = &[
        ("location", Value::Text(&location.to_string_lossy())),
        ("partial", Value::Number(health.is_partial().into())),
        ("engines_aligned", Value::Number(clocks.aligned.into())),
    ];
    writer.instant(group, 0, Label { category: "dispatch", name: &name, arguments })?;
    for issue in health.issues() {
        let arguments = &[("message", Value::Text(&issue.to_string()))];
        writer.instant(
            group,
            0,
            Label { category: "warning", name: issue.kind.name(), arguments },
        )?;
    }
    Ok(group)
}

fn on_axis(cycle: i64, offset_cycles: i64) -> u64 {
    cycle.saturating_add(offset_cycles).max(0).cast_unsigned()
}

struct Readings(ClockReadings);

impl Fold for Readings {
    fn wave(&mut self, wave: &ListedWave<'_>) {
        self.0.record(Record::Wave(wave.wave));
    }

    fn record(&mut self, record: Record<'_>) {
        self.0.record(record);
    }
}

struct EngineTracks<'a, 'out> {
    writer: &'a mut Writer<'out>,
    dispatch: &'a Dispatch,
    /// By row of the listing.
    sources: &'a [String],
    /// By wave id.
    regions: &'a BTreeMap<u64, Vec<RegionSpan>>,
    track: TrackId,
    offset_cycles: i64,
    next_wave_id: u64,
    simds: BTreeMap<(u8, u8), TrackId>,
    slots: BTreeMap<Place, Slot>,
    /// By compute unit and counter.
    counters: BTreeMap<(u8, usize), TrackId>,
    occupancy_changes: BTreeMap<u64, i64>,
}

struct Slot {
    waves: Lanes,
    markers: Lanes,
    instructions: Lanes,
}

/// Ranks under an engine: its occupancy, its SIMDs, then its counters.
const OCCUPANCY_RANK: i32 = -1;
const FIRST_COUNTER_RANK: i32 = 1 << 16;

impl EngineTracks<'_, '_> {
    fn time(&self, cycle: i64) -> u64 {
        on_axis(cycle, self.offset_cycles)
    }

    fn new_slot(&mut self, Place { cu, simd, slot }: Place) -> io::Result<Slot> {
        let parent = match self.simds.entry((cu, simd)) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let (name, rank) = (format!("CU {cu} SIMD {simd}"), u16::from_be_bytes([cu, simd]));
                *new.insert(self.writer.ranked(Some(self.track), &name, rank.into())?)
            }
        };
        let lanes = |content, order| {
            Lanes::new(parent, format!("slot {slot} {content}"), i32::from(slot) << 2 | order)
        };
        Ok(Slot {
            waves: lanes("waves", 0),
            markers: lanes("markers", 1),
            instructions: lanes("instructions", 2),
        })
    }

    fn write_instructions(&mut self, lanes: &mut Lanes, wave: &ListedWave<'_>) -> io::Result<()> {
        let listing = self.dispatch.listing();
        wave.steps().try_for_each(|(instruction, row)| {
            let category = instruction.category().name();
            let (stall, source) =
                (instruction.stall(), row.map_or("", |row| &self.sources[row.index()]));
            let arguments = [
                (stall > 0).then_some(("stall_cycles", Value::Number(stall.into()))),
                row.map(|row| ("address", Value::Address(listing[row].pc.address))),
                (!source.is_empty()).then_some(("source", Value::Common(source))),
            ];
            let arguments: Vec<_> = arguments.into_iter().flatten().collect();
            let name = row.map_or(category, |row| &listing[row].text);
            let span = (self.time(instruction.time), self.time(instruction.end()));
            lanes.slice(self.writer, span, Label { category, name, arguments: &arguments })
        })
    }

    fn write_sample(&mut self, sample: &CounterSample) -> io::Result<()> {
        let (names, time) = (self.dispatch.counter_names(), self.time(sample.time));
        let values = (4 * usize::from(sample.bank)..).zip(sample.values);
        for (index, value) in values.filter(|(index, _)| names.is_empty() || *index < names.len()) {
            let track = match self.counters.entry((sample.cu, index)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    let name = names.get(index).cloned().unwrap_or(format!("counter {index}"));
                    let name = format!("CU {} {name}", sample.cu);
                    let rank = FIRST_COUNTER_RANK * (1 + i32::from(sample.cu)) + index as i32;
                    *new.insert(self.writer.counter_track(self.track, &name, rank)?)
                }
            };
            self.writer.count(track, time, value.into())?;
        }
        Ok(())
    }

    /// Writes the occupancy, and gives the id of the next engine's first wave.
    fn finish(self) -> io::Result<u64> {
        if !self.occupancy_changes.is_empty() {
            let track = self.writer.counter_track(self.track, "resident waves", OCCUPANCY_RANK)?;
            let mut waves = 0;
            for (time, change) in self.occupancy_changes {
                waves += change;
                self.writer.count(track, time, waves)?;
            }
        }
        Ok(self.next_wave_id)
    }
}

impl Sink for EngineTracks<'_, '_> {
    fn wave(&mut self, wave: &ListedWave<'_>) -> io::Result<()> {
        let mut slot =
            self.slots.remove(&wave.place).map_or_else(|| self.new_slot(wave.place), Ok)?;
        let name = kernels::name(self.dispatch.profile(), wave.entry).map_or("wave", |name| name);
        let arguments = &[
            ("wave_id", Value::Number(self.next_wave_id)),
            ("instructions", Value::Number(wave.instructions.len() as u64)),
            ("complete", Value::Number(wave.complete.into())),
        ];
        let span = (self.time(wave.begin), self.time(wave.end));
        slot.waves.slice(self.writer, span, Label { category: "wave", name, arguments })?;
        if let Some(regions) = self.regions.get(&self.next_wave_id) {
            let time = |cycle| on_axis(cycle, self.offset_cycles);
            markers::write(self.writer, &mut slot.markers, (regions, wave.end), time)?;
        }
        self.write_instructions(&mut slot.instructions, wave)?;
        self.slots.insert(wave.place, slot);
        self.next_wave_id += 1;
        Ok(())
    }

    fn record(&mut self, record: Record<'_>) -> io::Result<()> {
        match record {
            Record::Occupancy(changes) => {
                for change in changes {
                    let waves = self.occupancy_changes.entry(self.time(change.time)).or_default();
                    *waves += if change.start { 1 } else { -1 };
                }
                Ok(())
            }
            Record::Counters(samples) => samples.iter().try_for_each(|it| self.write_sample(it)),
            _ => Ok(()),
        }
    }
}
