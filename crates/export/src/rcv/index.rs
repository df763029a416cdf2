//! The files that span all engines: `filenames.json`, `occupancy.json` and `realtime.json`.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use serde::Serialize;
use serde_json::{Map, Value, json};
use wavelens_analysis::Dispatch;
use wavelens_analysis::decode::{Occupancy, Pc};

use super::engine::Written;
use super::{LAYOUT_VERSION, save};
use crate::FORMAT_VERSION;

pub(super) fn write(folder: &Path, dispatch: &Dispatch, engines: &[Written]) -> io::Result<()> {
    save(folder, "filenames.json", &filenames(dispatch, engines))?;
    save(folder, "occupancy.json", &occupancy(dispatch, engines))?;
    real_time(engines).map_or(Ok(()), |content| save(folder, "realtime.json", &content))
}

fn filenames(dispatch: &Dispatch, engines: &[Written]) -> Value {
    let by_engine = |files: fn(&Written) -> Option<Value>| {
        let listed = |engine: &Written| Some((engine.number.to_string(), files(engine)?));
        Some(engines.iter().filter_map(listed).collect::<Map<_, _>>()).filter(|it| !it.is_empty())
    };
    let (target, health) = (dispatch.target().target, &dispatch.profile().health);
    let mut content = json!({
        "version": LAYOUT_VERSION,
        "gfxip": target.family.gfxip(),
        "gfxv": if *target.has_wgps { "navi" } else { "vega" },
        "global_begin_time": 0,
        "counter_names": dispatch.counter_names(),
        "wave_filenames": by_engine(|it| (!it.waves.is_empty()).then(|| json!(it.waves))),
        "wavelens": {
            "format_version": FORMAT_VERSION,
            "partial": health.is_partial(),
            "health": wavelens_output::json::health(health),
        },
    });
    if let Some(files) = by_engine(|it| it.shader_data.first().map(|_| json!(it.shader_data))) {
        content["shaderdata_filenames"] = files.into();
    }
    if let Some(files) = by_engine(|it| it.other_simd.first().map(|_| json!(it.other_simd))) {
        content["other_simd_filenames"] = files.into();
    }
    content
}

/// Time, compute unit, SIMD, slot, whether it is a start, and kernel id.
type OccupancyRow = (i64, u8, u8, u8, u8, usize);

#[derive(Serialize)]
struct OccupancyFile {
    #[serde(flatten)]
    engines: BTreeMap<String, Vec<OccupancyRow>>,
    dispatches: BTreeMap<usize, String>,
    version: &'static str,
}

fn occupancy(dispatch: &Dispatch, engines: &[Written]) -> OccupancyFile {
    let mut kernel_ids = BTreeMap::from([(Pc::UNKNOWN, 0)]);
    let mut row = |&Occupancy { time, entry, place, start, .. }| {
        let next_id = kernel_ids.len();
        let kernel_id = *kernel_ids.entry(entry).or_insert(next_id);
        (time, place.cu, place.simd, place.slot, u8::from(start), kernel_id)
    };
    let engines = (engines.iter().filter(|engine| !engine.occupancy.is_empty()))
        .map(|engine| (engine.number.to_string(), engine.occupancy.iter().map(&mut row).collect()))
        .collect();
    let name = |entry: Pc| match dispatch.listing().symbol_at(entry) {
        Some(symbol) => symbol.mangled.to_string(),
        None => format!("{} / {:#x}", entry.code_object, entry.address),
    };
    let dispatches = kernel_ids.into_iter().map(|(entry, id)| (id, name(entry))).collect();
    OccupancyFile { engines, dispatches, version: LAYOUT_VERSION }
}

fn real_time(engines: &[Written]) -> Option<Value> {
    let sampled = || engines.iter().filter(|engine| !engine.real_time.is_empty());
    let hz = sampled().map(|engine| engine.real_time_hz).max()?;
    let mut content =
        json!({"metadata": {"descriptor": "[gfx_clock, realtime_clock]", "frequency": hz}});
    sampled().for_each(|engine| content[format!("SE{}", engine.number)] = json!(engine.real_time));
    Some(content)
}
