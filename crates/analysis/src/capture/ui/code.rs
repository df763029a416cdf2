//! `code.json`: the listing, with totals and the line numbers that wave files use.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use wavelens_decode::Pc;

use super::numbers::Numbers;
use crate::capture::saved::{SavedRow, SavedRows};
use crate::capture::text;
use crate::{Cost, Issue};

#[derive(Deserialize)]
struct CodeFile {
    #[serde(deserialize_with = "super::numbers::or_empty")]
    code: Vec<CodeRow>,
    sqtt_funcmap: Option<Vec<Vec<Value>>>,
    sqtt_funcmap_layout: Option<Vec<Numbers<3>>>,
    sqtt_funcmap_payloads: Option<Vec<Numbers<3>>>,
}

struct CodeRow {
    line: usize,
    row: SavedRow,
    has_stall_and_idle: bool,
}

pub(in crate::capture) fn read(file: &Path) -> Result<SavedRows, Issue> {
    let content: CodeFile = text::read_json(file)?;
    let (funcmaps, code) = (content.funcmaps(), content.code);
    // rocprofv3 can give one number to two rows. Such a number names no address.
    // Outside any symbol it counts from 1.
    let mut pc_of_line = vec![None; code.len() + 1];
    for CodeRow { line, row, .. } in &code {
        if let Some(pc) = pc_of_line.get_mut(*line) {
            *pc = Some(if pc.is_some() || row.label().is_some() { Pc::UNKNOWN } else { row.pc });
        }
    }
    let has_stall_and_idle = code.iter().all(|row| row.has_stall_and_idle);
    let rows = code.into_iter().map(|row| row.row).collect();
    let mut listing = SavedRows::new(file, rows, has_stall_and_idle);
    listing.pc_of_line = pc_of_line.into_iter().map(Option::unwrap_or_default).collect();
    listing.funcmaps = funcmaps;
    Ok(listing)
}

impl CodeFile {
    /// Turns the marker tables back into the sections that they were made from.
    fn funcmaps(&self) -> BTreeMap<u64, String> {
        let marker = |cells: &Vec<Value>| {
            let text = |index: usize| cells.get(index)?.as_str();
            let (object, id, name) = (cells.first()?.as_i64()?, cells.get(1)?.as_u64()?, text(3)?);
            let place = text(4).filter(|place| !place.is_empty()).map(|place| format!("@{place}"));
            let place = place.unwrap_or_default();
            Some(match text(2)?.chars().next()?.to_ascii_uppercase() {
                'K' => (object, format!("K:{name}{place}")),
                kind => (object, format!("{kind}:{id}:{name}{place}")),
            })
        };
        let clocks =
            self.sqtt_funcmap_layout.iter().flatten().map(|Numbers([object, bits, shift])| {
                (*object, format!("M:shader_clock_bits={bits};shader_clock_shift={shift}"))
            });
        let payloads =
            (self.sqtt_funcmap_payloads.iter().flatten()).map(|Numbers([object, id, words])| {
                (*object, format!("R:{id}:extra_payload_count={words}"))
            });
        let mut sections = BTreeMap::<_, String>::new();
        for (object, row) in
            self.sqtt_funcmap.iter().flatten().filter_map(marker).chain(clocks).chain(payloads)
        {
            sections.entry(object as u64).or_default().extend([&*row, "\n"]);
        }
        sections
    }
}

impl<'de> Deserialize<'de> for CodeRow {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(RowVisitor)
    }
}

struct RowVisitor;

impl<'de> serde::de::Visitor<'de> for RowVisitor {
    type Value = CodeRow;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a row of at least 8 values")
    }

    fn visit_seq<A: serde::de::SeqAccess<'de>>(self, mut cells: A) -> Result<CodeRow, A::Error> {
        macro_rules! cell {
            ($type:ty) => {
                cells
                    .next_element::<$type>()?
                    .ok_or_else(|| serde::de::Error::custom("a row of code is too short"))?
            };
        }
        let (text, _, line) = (cell!(String), cell!(IgnoredAny), cell!(usize));
        let source = cell!(Option<String>).unwrap_or_default();
        let (pc, hits, latency) = (Pc::new(cell!(u64), cell!(u64)), cell!(u64), cell!(u64));
        let (stall, idle) = (cells.next_element()?, cells.next_element()?);
        while cells.next_element::<IgnoredAny>()?.is_some() {}
        let cost = Cost { hits, latency, stall: stall.unwrap_or(0), idle: idle.unwrap_or(0) };
        Ok(CodeRow {
            line,
            row: SavedRow { pc, text, source, cost },
            has_stall_and_idle: idle.is_some(),
        })
    }
}
