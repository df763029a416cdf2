//! The files of counter samples, shader data and the neighbouring SIMD. Batches are never empty.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};
use wavelens_analysis::decode::{CounterSample, OtherSimd, ShaderData};

use super::engine::Listed;
use super::save;

pub(super) type CounterRow = (i64, u16, u16, u16, u16, u8, u8);

pub(super) fn counter_row(sample: &CounterSample) -> CounterRow {
    let [a, b, c, d] = sample.values;
    (sample.time, a, b, c, d, sample.cu, sample.bank)
}

pub(super) fn write_counters(folder: &Path, engine: u32, rows: Vec<CounterRow>) -> io::Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    save(folder, &format!("se{engine}_perfcounter.json"), &BTreeMap::from([("data", rows)]))
}

/// A few members and one long list, which stays out of [`Value`] for its size.
#[derive(Serialize)]
struct Batch<Row> {
    #[serde(flatten)]
    head: Value,
    #[serde(flatten)]
    rows: BTreeMap<&'static str, Vec<Row>>,
}

pub(super) fn write_shader_data(
    folder: &Path,
    name: String,
    words: &[ShaderData],
) -> io::Result<Listed> {
    let (begin, end) = (words[0].time, words[words.len() - 1].time);
    let head = json!({
        "type": "shaderdata",
        "begin_time": begin,
        "end_time": end,
        "records_schema": ["time", "value", "cu", "simd", "wave_id", "flags"],
        "records_count": words.len(),
    });
    let rows = words.iter().map(|word| {
        let flags = u8::from(word.immediate) | u8::from(word.privileged) << 1;
        (word.time, word.value, word.place.cu, word.place.simd, word.place.slot, flags)
    });
    save(folder, &name, &Batch { head, rows: [("records", rows.collect())].into() })?;
    Ok((name, begin, end))
}

pub(super) fn write_other_simd(
    folder: &Path,
    name: String,
    issued: &[OtherSimd],
) -> io::Result<Listed> {
    let (first, last) = (issued[0], issued[issued.len() - 1]);
    let end = last.time.wrapping_add(last.cycles.into());
    let head = json!({
        "type": "OTHER_SIMD_INSTRUCTIONS",
        "begin_time": first.time,
        "end_time": end,
        "wgp": first.cu,
        "instructions_schema": ["time", "duration", "category"],
        "instructions_count": issued.len(),
    });
    let rows = issued.iter().map(|it| (it.time, it.cycles, it.category as u8));
    save(folder, &name, &Batch { head, rows: [("instructions", rows.collect())].into() })?;
    Ok((name, first.time, end))
}
