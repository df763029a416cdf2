//! Neighbouring words are accessed one by one, where one wide instruction would do.

use std::collections::{BTreeMap, BTreeSet};

use super::{Facts, Finding, Words};
use crate::explain::AccessKind;
use crate::explain::isa::Role;
use crate::explain::operands::{mnemonic, modifier, registers, words};

const LEAST_SHARE: f64 = 0.03;
const SHORTEST_RUN: usize = 4;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let narrow = rows_in_runs(facts);
    let costs = facts.at_least(
        LEAST_SHARE,
        facts
            .accesses()
            .filter(|(row, ..)| narrow.contains(row))
            .map(|(row, _, slot)| (row, slot.own())),
    )?;
    let words = Words {
        rule: "narrow_accesses",
        title: "Narrow accesses",
        evidence: format!(
            "{} accesses of at most 32 bits come in runs with one base and adjacent offsets. Issuing \
             them takes {}.",
            narrow.len(),
            facts.of_wave_time(&costs)
        ),
        advice: "Align the data to 16 bytes and access it as 128-bit vectors.".into(),
    };
    Some(facts.finding(&costs, words))
}

/// The offsets and rows of accesses, by their name and their address operands.
type Groups<'a> = BTreeMap<(&'a str, Vec<&'a str>), BTreeMap<i64, usize>>;

fn rows_in_runs(facts: &Facts<'_>) -> BTreeSet<usize> {
    let (mut found, mut open) = (BTreeSet::new(), Groups::new());
    let mut close = |open: &mut Groups<'_>, ends: &dyn Fn(&[&str]) -> bool| {
        for ((name, _), offsets) in open.extract_if(.., |(_, base), _| ends(base)) {
            let offsets: Vec<_> = offsets.into_iter().collect();
            let runs =
                offsets.chunk_by(|one, next| next.0.checked_sub(one.0) == narrow_bytes(name));
            found.extend(
                runs.filter(|run| run.len() >= SHORTEST_RUN).flatten().map(|(_, row)| *row),
            );
        }
    };
    for (row, role, _) in facts.table.rows() {
        let (text, name) = (facts.table.text(row), mnemonic(facts.table.text(row)));
        match role {
            Role::Access(access) if access.kind != AccessKind::Scalar => {
                if narrow_bytes(name).is_some() {
                    let offset = modifier(text, "offset").unwrap_or(0);
                    open.entry((name, base(text))).or_default().insert(offset, row);
                }
            }
            _ if role == Role::Barrier || name.contains("branch") => close(&mut open, &|_| true),
            // A base that is computed anew is another base.
            _ => {
                let Some((file, written)) = words(text).next().and_then(registers) else {
                    continue;
                };
                let is_written = |word: &&str| {
                    registers(word).is_some_and(|(other, used)| {
                        other == file
                            && used.start() <= written.end()
                            && written.start() <= used.end()
                    })
                };
                close(&mut open, &|base| base.iter().any(is_written));
            }
        }
    }
    close(&mut open, &|_| true);
    found
}

/// The operands and modifiers but for the data and the offset.
fn base(text: &str) -> Vec<&str> {
    let name = mnemonic(text);
    let writes = name.contains("store") || name.contains("write");
    let data = usize::from(writes && !name.contains("buffer_"));
    let others =
        words(text).enumerate().filter(|(at, word)| *at != data && !word.starts_with("offset:"));
    others.map(|(_, word)| word).collect()
}

/// The size of a plain load or store of at most 32 bits.
fn narrow_bytes(name: &str) -> Option<i64> {
    let is_plain =
        ["_load_", "_store_", "_read_", "_write_"].iter().any(|verb| name.contains(verb));
    match name.rsplit('_').next().filter(|_| is_plain && !name.contains("_lds_"))? {
        "dword" | "b32" => Some(4),
        "short" | "ushort" | "sshort" | "b16" | "u16" | "i16" => Some(2),
        "byte" | "ubyte" | "sbyte" | "b8" | "u8" | "i8" => Some(1),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{finding, gfx9};

    fn sites(stride: u32, between: &str) -> Option<usize> {
        let load = |n| {
            format!("global_load_dword v{}, v0, s[0:1] offset:{}\n {between}\n", n + 1, n * stride)
        };
        let source = format!("loop 8\n {} end", (0..4).map(load).collect::<String>());
        finding("narrow_accesses", &gfx9(&source)).map(|found| found.sites.len())
    }

    #[test]
    fn fires_on_four_adjacent_words() {
        assert_eq!(sites(4, "v_add_u32 v9, v9, v0"), Some(4));
    }

    #[test]
    fn spares_strides_and_bases_that_change() {
        assert_eq!(sites(256, ""), None);
        assert_eq!(sites(4, "v_add_u32 v0, v9, v0"), None);
    }
}
