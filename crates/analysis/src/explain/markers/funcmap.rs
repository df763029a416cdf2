//! The `.sqtt_funcmap` section, which names the markers of one code object.

use std::collections::BTreeMap;
use std::sync::Arc;

use wavelens_codeobj::demangle;

#[derive(Debug, Default)]
pub(super) struct Funcmap {
    pub names: BTreeMap<u32, Arc<str>>,
    /// How many words of data follow a marker.
    pub payloads: BTreeMap<u32, u32>,
    pub clock: Option<Clock>,
}

/// The top `bits` of a word are those of the shader clock from bit `shift` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Clock {
    pub bits: u32,
    pub shift: u32,
}

impl Funcmap {
    /// Rows that it does not understand are skipped, as the format asks.
    pub(super) fn parse(text: &str) -> Funcmap {
        let mut map = Funcmap::default();
        text.split(['\n', '\0']).for_each(|row| _ = map.add(row.trim_end()));
        map
    }

    fn add(&mut self, row: &str) -> Option<()> {
        let (kind, rest) = row.split_once(':')?;
        if kind == "M" {
            let (bits, shift) =
                (setting(rest, "shader_clock_bits")?, setting(rest, "shader_clock_shift")?);
            self.clock = ((1..30).contains(&bits) && shift < 32).then_some(Clock { bits, shift });
            return Some(());
        }
        let (id, rest) = rest.split_once(':')?;
        let (id, name) = (id.parse().ok()?, rest.split('@').next()?);
        match kind {
            "F" => _ = self.names.insert(id, demangle(name).as_deref().unwrap_or(name).into()),
            "U" | "P" => _ = self.names.insert(id, name.into()),
            "R" => _ = self.payloads.insert(id, setting(rest, "extra_payload_count")?),
            _ => {}
        }
        Some(())
    }
}

fn setting(text: &str, name: &str) -> Option<u32> {
    text.split(';').find_map(|each| each.strip_prefix(name)?.strip_prefix('=')?.parse().ok())
}
