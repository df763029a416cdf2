//! The files of counters, real time, shader data and other-SIMD instructions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use wavelens_decode::{CounterSample, OtherSimd, Place, RealTime, Record, ShaderData};

use super::index::Index;
use super::numbers::{Numbers, or_empty};
use super::waves::category;
use crate::capture::paths;
use crate::capture::text::read_json;
use crate::{Health, Issue};

type Sink<'a> = &'a mut dyn FnMut(Record<'_>);

pub(super) fn stream(folder: &Path, index: &Index, engine: u32, sink: Sink<'_>) -> Health {
    let mut health = Health::default();
    if let Some(clocks) = paths::find(folder, "realtime.json") {
        health.keep(real_time(&clocks, engine, sink));
    }
    if let Some(samples) = paths::find(folder, &format!("se{engine}_perfcounter.json")) {
        health.keep(counters(&samples, sink));
    }
    let stored = |file: &PathBuf| paths::stored(file).unwrap_or_else(|| file.clone());
    for file in index.shader_data.get(&engine).into_iter().flatten() {
        health.keep(shader_data(&stored(file), sink));
    }
    for file in index.other_simd.get(&engine).into_iter().flatten() {
        health.keep(other_simd(&stored(file), sink));
    }
    health
}

fn deliver<T>(records: impl Iterator<Item = T>, wrap: fn(&[T]) -> Record<'_>, sink: Sink<'_>) {
    let records: Vec<_> = records.collect();
    if !records.is_empty() {
        sink(wrap(&records));
    }
}

fn real_time(file: &Path, engine: u32, sink: Sink<'_>) -> Result<(), Issue> {
    #[derive(Deserialize)]
    struct Metadata {
        frequency: Option<u64>,
    }
    #[derive(Deserialize)]
    struct Clocks {
        metadata: Option<Metadata>,
        #[serde(flatten)]
        engines: BTreeMap<String, Option<Vec<Numbers<2>>>>,
    }
    let Clocks { metadata, mut engines } = read_json(file)?;
    if let Some(hertz @ 1..) = metadata.and_then(|metadata| metadata.frequency) {
        sink(Record::RealTimeFrequency(hertz));
    }
    let rows = engines.remove(&format!("SE{engine}")).flatten().unwrap_or_default();
    let records = rows.into_iter().map(|Numbers([cycle, tick])| {
        let mut record = RealTime::default();
        (record.cycle, record.tick) = (cycle, tick as u64);
        record
    });
    deliver(records, |records| Record::RealTime(records), sink);
    Ok(())
}

fn counters(file: &Path, sink: Sink<'_>) -> Result<(), Issue> {
    #[derive(Deserialize)]
    struct Samples {
        #[serde(deserialize_with = "or_empty")]
        data: Vec<Numbers<7>>,
    }
    let Samples { data } = read_json(file)?;
    let records = data.into_iter().map(|Numbers([time, values @ .., cu, bank])| {
        let mut record = CounterSample::default();
        (record.time, record.cu, record.bank) = (time, cu as u8, bank as u8);
        record.values = values.map(|value| value as u16);
        record
    });
    deliver(records, |records| Record::Counters(records), sink);
    Ok(())
}

fn shader_data(file: &Path, sink: Sink<'_>) -> Result<(), Issue> {
    #[derive(Deserialize)]
    struct Words {
        #[serde(deserialize_with = "or_empty")]
        records: Vec<Numbers<6>>,
    }
    let Words { records } = read_json(file)?;
    let records = records.into_iter().map(|Numbers([time, value, cu, simd, slot, flags])| {
        let mut record = ShaderData::default();
        (record.time, record.value) = (time, value as u32);
        record.place = Place { cu: cu as u8, simd: simd as u8, slot: slot as u8 };
        (record.immediate, record.privileged) = (flags & 1 != 0, flags & 2 != 0);
        record
    });
    deliver(records, |records| Record::ShaderData(records), sink);
    Ok(())
}

fn other_simd(file: &Path, sink: Sink<'_>) -> Result<(), Issue> {
    #[derive(Deserialize)]
    struct Issued {
        #[serde(default)]
        wgp: u8,
        instructions_schema: Vec<String>,
        #[serde(deserialize_with = "or_empty")]
        instructions: Vec<Numbers<3, 8>>,
    }
    let Issued { wgp, instructions_schema: schema, instructions } = read_json(file)?;
    let columns = ["time", "duration", "category"]
        .map(|name| schema.iter().take(8).position(|key| key == name));
    let [Some(time), Some(cycles), Some(kind)] = columns else {
        return Err(Issue::unreadable(file, "its schema lacks time, duration or category"));
    };
    let record = |Numbers(row): Numbers<3, 8>| {
        OtherSimd::new(row[time], row[cycles] as u16, wgp, category(row[kind]))
    };
    deliver(instructions.into_iter().map(record), |records| Record::OtherSimd(records), sink);
    Ok(())
}
