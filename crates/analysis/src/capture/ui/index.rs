//! `filenames.json`: which files the folder should hold.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::exported::Exported;
use super::numbers::or_empty;
use crate::capture::{names, paths, text};
use crate::{Health, IssueKind};

/// A file name with the first and the last cycle in the file.
type Span = (String, i64, i64);
type ByNumber<T> = BTreeMap<u32, Option<T>>;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Filenames {
    gfxip: Option<u32>,
    #[serde(deserialize_with = "or_empty")]
    counter_names: Vec<String>,
    #[serde(deserialize_with = "or_empty")]
    wave_filenames: ByNumber<ByNumber<ByNumber<ByNumber<Span>>>>,
    #[serde(deserialize_with = "or_empty")]
    shaderdata_filenames: ByNumber<Vec<Span>>,
    #[serde(deserialize_with = "or_empty")]
    other_simd_filenames: ByNumber<Vec<Span>>,
    wavelens: Exported,
}

/// The files of each engine. None lies outside the folder.
#[derive(Debug, Default)]
pub(in crate::capture) struct Index {
    /// `filenames.json`, if it could be read. Without it, the wave files are those that are there.
    pub(in crate::capture) file: Option<PathBuf>,
    pub(in crate::capture) gfxip: Option<u32>,
    pub(in crate::capture) counter_names: Vec<String>,
    pub(in crate::capture) health: Health,
    /// In the order in which the waves end.
    pub(super) waves: BTreeMap<u32, Vec<PathBuf>>,
    pub(super) shader_data: BTreeMap<u32, Vec<PathBuf>>,
    pub(super) other_simd: BTreeMap<u32, Vec<PathBuf>>,
}

impl Index {
    pub(super) fn read(folder: &Path) -> Index {
        let mut health = Health::default();
        let file = paths::find(folder, "filenames.json");
        let listed = file.as_ref().and_then(|file| health.keep(text::read_json::<Filenames>(file)));
        let Some(listed) = listed else {
            return Index { waves: waves_present(folder), health, ..Index::default() };
        };
        listed.wavelens.losses().for_each(|issue| health.add(issue.in_file(folder)));

        let mut waves = BTreeMap::new();
        for (engine, simds) in present(listed.wave_filenames) {
            let slots = present(simds).flat_map(|(_, slots)| present(slots));
            let mut spans: Vec<_> = slots.flat_map(|(_, serials)| present(serials)).collect();
            spans.sort_by_key(|(_, (_, _, end))| *end);
            let path = |(_, (name, ..)): (u32, Span)| {
                health.keep(
                    text::inside(folder, &name)
                        .map_err(|issue| issue.into_kind(IssueKind::UnreadableTrace)),
                )
            };
            waves.insert(engine, spans.into_iter().filter_map(path).collect());
        }
        let mut paths = |files: ByNumber<Vec<Span>>| {
            let mut path = |(name, ..): Span| health.keep(text::inside(folder, &name));
            present(files)
                .map(|(engine, spans)| (engine, spans.into_iter().filter_map(&mut path).collect()))
                .collect()
        };
        let shader_data = paths(listed.shaderdata_filenames);
        let other_simd = paths(listed.other_simd_filenames);
        let Filenames { gfxip, counter_names, .. } = listed;
        Index { file, gfxip, counter_names, health, waves, shader_data, other_simd }
    }

    pub(in crate::capture) fn wave_count(&self) -> u64 {
        self.waves.values().map(|files| files.len() as u64).sum()
    }
}

fn present<T>(map: ByNumber<T>) -> impl Iterator<Item = (u32, T)> {
    map.into_iter().filter_map(|(number, value)| Some((number, value?)))
}

/// The wave files that are there, for a folder without its index.
fn waves_present(folder: &Path) -> BTreeMap<u32, Vec<PathBuf>> {
    let numbered = |file: PathBuf| {
        let name = paths::file_name(&file).into_owned();
        Some((names::wave_file(&name)?, folder.join(name)))
    };
    let mut files: Vec<_> = paths::list(folder).into_iter().filter_map(numbered).collect();
    files.sort();
    files.dedup();
    let mut waves = BTreeMap::<_, Vec<_>>::new();
    files.into_iter().for_each(|((engine, _), file)| waves.entry(engine).or_default().push(file));
    waves
}
