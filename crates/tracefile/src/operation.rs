//! How a buffer file describes a HIP function, so that its reader needs no table of HIP's.
//! Not a stable interface.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::Argument;

/// A HIP function.
#[derive(Debug, Serialize, Deserialize)]
pub struct Operation {
    /// The name that HIP gives it.
    pub name: String,
    /// The values stored on entry.
    pub arguments: Vec<Parameter>,
    /// The values stored on exit.
    pub results: Vec<Parameter>,
    /// No exit is recorded, because the version of HIP is unknown.
    pub entry_only: bool,
}

/// A value of a call.
#[derive(Debug, Serialize, Deserialize)]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// Its C type.
    pub c_type: String,
    /// How it is stored and shown.
    pub notation: Notation,
}

/// How a value is stored, as one number unless noted, and shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Notation {
    /// In hexadecimal.
    Address,
    /// In decimal.
    Unsigned,
    /// A 32-bit signed number.
    Signed,
    /// Three numbers.
    Dim3,
    /// A `hipMemcpyKind`.
    CopyKind,
    /// An address for which a kernel's name may have been stored.
    Kernel,
}

impl Notation {
    /// How many numbers are stored for it.
    pub fn value_count(self) -> u8 {
        if self == Self::Dim3 { 3 } else { 1 }
    }
}

/// The payload of an entry or exit. Each number is a byte count and that many bytes, because most
/// of the time that recording takes goes into fresh pages of the file.
pub struct PackedValues {
    bytes: [u8; 128],
    length: usize,
}

impl Default for PackedValues {
    #[inline]
    fn default() -> Self {
        Self { bytes: [0; _], length: 0 }
    }
}

impl PackedValues {
    /// Adds numbers. There is room for the arguments of any launch.
    #[inline(always)]
    pub fn extend(&mut self, values: impl IntoIterator<Item = u64>) {
        let mut length = self.length;
        for value in values {
            let Some(place) = self.bytes.get_mut(length..length + 9) else { break };
            let count = (value | 1).ilog2() as usize / 8 + 1;
            place[0] = count as u8;
            place[1..].copy_from_slice(&value.to_le_bytes());
            length += 1 + count;
        }
        self.length = length;
    }

    /// The numbers so far.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.length]
    }
}

fn unpack(payload: &mut &[u8]) -> Option<u64> {
    let count = usize::from(*payload.split_off_first()?);
    let mut word = [0; 8];
    word.get_mut(..count)?.copy_from_slice(payload.split_off(..count)?);
    Some(u64::from_le_bytes(word))
}

impl Operation {
    /// The payload of the event that describes it.
    pub fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("plain data")
    }
}

/// Puts stored values into words, for as many parameters as have one.
pub(crate) fn describe(
    parameters: &[Parameter],
    mut payload: &[u8],
    kernel_names: &HashMap<u64, String>,
    arguments: &mut Vec<Argument>,
) {
    let mut words = std::iter::from_fn(|| unpack(&mut payload));
    for Parameter { name, c_type, notation } in parameters {
        let Some(word) = words.next() else { return };
        let value = match notation {
            Notation::Address | Notation::Kernel => format!("{word:#x}"),
            Notation::Unsigned => word.to_string(),
            Notation::Signed => (word as i32).to_string(),
            Notation::CopyKind => copy_kind(word).map_or_else(|| word.to_string(), str::to_owned),
            Notation::Dim3 => {
                let (Some(y), Some(z)) = (words.next(), words.next()) else { return };
                format!("{{x={word}, y={y}, z={z}}}")
            }
        };
        arguments.push(Argument::new(c_type, name, value));
        if *notation == Notation::Kernel
            && let Some(kernel) = kernel_names.get(&word).filter(|name| !name.is_empty())
        {
            arguments.push(Argument::new("const char*", "kernel_name", kernel.clone()));
        }
    }
}

fn copy_kind(number: u64) -> Option<&'static str> {
    Some(match number {
        0 => "HostToHost",
        1 => "HostToDevice",
        2 => "DeviceToHost",
        3 => "DeviceToDevice",
        4 => "Default",
        1024 => "DeviceToDeviceNoCU",
        _ => return None,
    })
}
