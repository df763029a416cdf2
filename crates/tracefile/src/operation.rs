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

/// How a value is stored, in one word unless noted, and shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Notation {
    /// In hexadecimal.
    Address,
    /// In decimal.
    Unsigned,
    /// A 32-bit signed number.
    Signed,
    /// Three 32-bit numbers in two words.
    Dim3,
    /// A `hipMemcpyKind`.
    CopyKind,
    /// An address for which a kernel's name may have been stored.
    Kernel,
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
    payload: &[u8],
    kernel_names: &HashMap<u64, String>,
    arguments: &mut Vec<Argument>,
) {
    let mut words = payload.as_chunks().0.iter().copied().map(u64::from_le_bytes);
    for Parameter { name, c_type, notation } in parameters {
        let Some(word) = words.next() else { return };
        let value = match notation {
            Notation::Address | Notation::Kernel => format!("{word:#x}"),
            Notation::Unsigned => word.to_string(),
            Notation::Signed => (word as i32).to_string(),
            Notation::CopyKind => copy_kind(word).map_or_else(|| word.to_string(), str::to_owned),
            Notation::Dim3 => {
                let Some(z) = words.next() else { return };
                format!("{{x={}, y={}, z={z}}}", word as u32, word >> 32)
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
