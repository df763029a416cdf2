//! `occupancy.json`: starts and ends of waves, dispatches and events.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;
use wavelens_decode::{Dispatch, Event, EventKind, Occupancy, Pc, Place, Record};

use super::numbers::Numbers;
use crate::Issue;
use crate::capture::saved::SavedListing;
use crate::capture::{paths, text};

type OccupancyRow = Numbers<6, 11>;

#[derive(Debug, Default)]
pub(super) struct Activity {
    rows: BTreeMap<u32, Vec<OccupancyRow>>,
    kernel_names: BTreeMap<i64, String>,
    events: BTreeMap<u32, Option<Vec<Happening>>>,
}

/// A dispatch or an event.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Happening {
    kind: String,
    time: i64,
    me_id: u8,
    pipe_id: u8,
    flags: u32,
    r#type: u32,
    payload: u64,
    entry_point: EntryPoint,
    user_sgprs: u16,
    vgprs: u32,
    sgprs: u32,
    lds_size: u32,
    thread_dim_x: u32,
    thread_dim_y: u32,
    thread_dim_z: u32,
}

#[derive(Debug, Default, Deserialize)]
struct EntryPoint {
    address: u64,
    code_object_id: u64,
}

impl Activity {
    pub(super) fn read(folder: &Path) -> Result<Activity, Issue> {
        let Some(file) = paths::find(folder, "occupancy.json") else {
            return Ok(Activity::default());
        };
        Activity::parse(&text::read(&file)?).map_err(|cause| text::bad_json(&file, cause))
    }

    fn parse(json: &str) -> serde_json::Result<Activity> {
        let mut activity = Activity::default();
        let members: Option<BTreeMap<String, Option<&RawValue>>> = serde_json::from_str(json)?;
        for (key, value) in members.into_iter().flatten() {
            let Some(json) = value.map(RawValue::get) else { continue };
            match (&*key, key.parse()) {
                ("dispatches", _) => activity.kernel_names = serde_json::from_str(json)?,
                ("events", _) => activity.events = serde_json::from_str(json)?,
                (_, Ok(engine)) => {
                    let rows = match serde_json::from_str::<Vec<u64>>(json) {
                        Ok(packed) => packed.into_iter().map(unpack).collect(),
                        Err(_) => serde_json::from_str(json)?,
                    };
                    activity.rows.insert(engine, rows);
                }
                _ => {}
            }
        }
        Ok(activity)
    }

    pub(super) fn engines(&self) -> impl Iterator<Item = u32> {
        self.rows.keys().chain(self.events.keys()).copied()
    }

    pub(super) fn lost_packets(&self, engine: u32) -> bool {
        self.happenings(engine).any(|event| event.r#type == EventKind::PacketLoss as u32)
    }

    /// How many waves started on these compute units and SIMDs of an engine.
    pub(super) fn starts_on(&self, engine: u32, simds: &BTreeSet<(u8, u8)>) -> usize {
        let is_there = |Numbers([_, cu, simd, _, start, ..]): &&OccupancyRow| {
            *start != 0 && simds.contains(&(*cu as u8, *simd as u8))
        };
        self.rows.get(&engine).into_iter().flatten().filter(is_there).count()
    }

    /// Delivers an engine's records. Returns the start of each wave that never ends.
    pub(super) fn stream(
        &self,
        engine: u32,
        listing: &SavedListing,
        sink: &mut dyn FnMut(Record<'_>),
    ) -> BTreeMap<Place, i64> {
        self.happenings(engine).filter_map(Happening::record).for_each(&mut *sink);

        let entries: BTreeMap<_, _> =
            self.kernel_names.iter().map(|(id, name)| (*id, entry_of(name, listing))).collect();
        let rows = self.rows.get(&engine).into_iter().flatten();
        let records: Vec<_> = rows.map(|row| occupancy(row, &entries)).collect();
        if !records.is_empty() {
            sink(Record::Occupancy(&records));
        }
        let last: BTreeMap<_, _> = records.iter().map(|record| (record.place, record)).collect();
        last.into_values().filter(|last| last.start).map(|last| (last.place, last.time)).collect()
    }

    fn happenings(&self, engine: u32) -> impl Iterator<Item = &Happening> {
        self.events.get(&engine).into_iter().flatten().flatten()
    }
}

/// The layout of early 2025 packs a row into one number.
fn unpack(word: u64) -> OccupancyRow {
    let bits = |low: u32, width: u32| (word >> low & ((1 << width) - 1)) as i64;
    let (time, cu, simd, slot) = (bits(23, 41) * 8, bits(19, 4), bits(12, 2), bits(14, 4));
    Numbers([time, cu, simd, slot, bits(18, 1), bits(0, 12), 0, 0, 0, 0, 0])
}

fn occupancy(row: &OccupancyRow, entries: &BTreeMap<i64, Pc>) -> Occupancy {
    let [time, cu, simd, slot, start, kernel, me, pipe, has_workgroup, workgroup, cluster] = row.0;
    let mut record = Occupancy::default();
    (record.time, record.start) = (time, start != 0);
    record.entry = entries.get(&kernel).copied().unwrap_or_default();
    record.place = Place { cu: cu as u8, simd: simd as u8, slot: slot as u8 };
    (record.launch.me, record.launch.pipe, record.launch.cluster) =
        (me as u8, pipe as u8, cluster as u8);
    record.launch.workgroup = (has_workgroup != 0).then_some(workgroup as u8);
    record
}

/// A kernel goes by its symbol, or else by `<code object> / 0x<address>`.
fn entry_of(name: &str, listing: &SavedListing) -> Pc {
    let spelled_out = || {
        let (id, address) = name.split_once(" / 0x")?;
        Some(Pc::new(id.parse().ok()?, u64::from_str_radix(address, 16).ok()?))
    };
    let mut symbols = listing.blocks.iter().filter_map(|block| block.symbol.as_ref());
    let named = symbols.find(|symbol| *symbol.mangled == *name || **symbol.name() == *name);
    named.map(|symbol| symbol.pc).or_else(spelled_out).unwrap_or_default()
}

impl Happening {
    fn record(&self) -> Option<Record<'static>> {
        if self.kind == "dispatch" {
            let mut dispatch = Dispatch::default();
            (dispatch.time, dispatch.me, dispatch.pipe) = (self.time, self.me_id, self.pipe_id);
            dispatch.entry = Pc::new(self.entry_point.code_object_id, self.entry_point.address);
            dispatch.workgroup_size = [self.thread_dim_x, self.thread_dim_y, self.thread_dim_z];
            (dispatch.vgprs, dispatch.sgprs, dispatch.user_sgprs) =
                (self.vgprs, self.sgprs, self.user_sgprs);
            (dispatch.lds_bytes, dispatch.flags) = (self.lds_size, self.flags);
            return Some(Record::Dispatch(dispatch));
        }
        use EventKind::*;
        #[rustfmt::skip]
        let kinds = [
            PartialFlush, BottomOfPipe, SaveContext, CacheFlush, PacketLoss, CodeObjectLoad,
            CodeObjectUnload, TraceStallBegin, TraceStallEnd, TraceFlush, ThrottleBegin, ThrottleEnd,
            Rinse, SpmSample,
        ];
        let mut event =
            Event::new(self.time, kinds.into_iter().find(|kind| *kind as u32 == self.r#type)?);
        (event.me, event.pipe, event.payload) = (self.me_id, self.pipe_id, self.payload);
        (event.per_pipe, event.bottom_of_pipe) = (self.flags & 1 != 0, self.flags & 2 != 0);
        Some(Record::Event(event))
    }
}
