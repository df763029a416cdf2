//! The parts of the JSON that are both written and read.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Argument;

pub(super) const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Metadata {
    #[serde(default)]
    pub(super) node: serde_json::Map<String, serde_json::Value>,
    pub(super) pid: u32,
    pub(super) init_time: u64,
    pub(super) fini_time: u64,
    #[serde(default)]
    pub(super) command: Vec<String>,
    #[serde(skip_deserializing)]
    pub(super) config: BTreeMap<String, String>,
    #[serde(default)]
    pub(super) wavelens: Extension,
}

/// What rocprofv3's layout has no place for.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Extension {
    pub(super) format_version: u32,
    pub(super) thread_names: BTreeMap<u64, String>,
    pub(super) warnings: Vec<String>,
}

/// An element of `strings.buffer_records`.
#[derive(Serialize, Deserialize)]
pub(super) struct KindNames {
    pub(super) kind: String,
    pub(super) operations: Vec<String>,
}

/// An element of `strings.marker_api`.
#[derive(Serialize, Deserialize)]
pub(super) struct MarkerText<'a> {
    pub(super) key: u64,
    pub(super) value: Cow<'a, str>,
}

/// An element of `buffer_records.hip_api` or `buffer_records.marker_api`.
#[derive(Serialize, Deserialize)]
pub(super) struct Entry<'a> {
    #[serde(default)]
    pub(super) size: u64,
    pub(super) kind: usize,
    pub(super) operation: usize,
    pub(super) correlation_id: Correlation,
    pub(super) start_timestamp: u64,
    pub(super) end_timestamp: u64,
    pub(super) thread_id: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) args: Option<Cow<'a, [Argument]>>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub(super) stream_id: Option<Handle>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) unfinished: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Correlation {
    pub(super) internal: u64,
    #[serde(skip_deserializing)]
    pub(super) external: u64,
    #[serde(default)]
    pub(super) ancestor: u64,
}

#[derive(Serialize)]
pub(super) struct Handle {
    pub(super) handle: u64,
}
