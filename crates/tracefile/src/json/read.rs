//! Streams the records of a trace. A first pass takes the names, wherever in the file they are.

use std::collections::HashMap;
use std::fmt;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::schema::{Entry, FORMAT_VERSION, KindNames, MarkerText, Metadata};
use crate::{Error, Kind, Process, Record};

#[derive(Deserialize)]
struct Outline {
    #[serde(rename = "rocprofiler-sdk-tool")]
    processes: Vec<ProcessOutline>,
}

#[derive(Deserialize)]
struct ProcessOutline {
    metadata: Metadata,
    strings: Strings,
}

#[derive(Deserialize)]
struct Strings {
    buffer_records: Vec<KindNames>,
    #[serde(default)]
    marker_api: Vec<MarkerText<'static>>,
}

/// What the records of one process refer to.
struct Names {
    process: Process,
    kinds: Vec<KindNames>,
    texts: HashMap<u64, String>,
}

/// Gives each HIP call and ROCTx record of a trace to `visit`, and returns the processes.
///
/// Records come process by process, the calls apart from the markers, and not in order of their
/// start. Only the markers' texts are held in memory.
pub fn read_json(
    path: &Path,
    mut visit: impl FnMut(&Process, &Record) -> io::Result<()>,
) -> Result<Vec<Process>, Error> {
    read(path, &mut visit)
}

type Visit<'a> = &'a mut dyn FnMut(&Process, &Record) -> io::Result<()>;

fn read(path: &Path, visit: Visit) -> Result<Vec<Process>, Error> {
    let open = || {
        File::open(path)
            .map(DecodeReaderBytes::new)
            .map(BufReader::new)
            .map_err(Error::reading(path))
    };
    let invalid = |cause: serde_json::Error| match cause.is_io() {
        true => Error::reading(path)(cause.into()),
        false => Error::invalid(path, format!("not a HIP trace in rocprofv3's JSON: {cause}")),
    };
    let outline: Outline = serde_json::from_reader(open()?).map_err(invalid)?;
    let names: Vec<_> = outline
        .processes
        .into_iter()
        .map(|process| Names::new(process, path))
        .collect::<Result<_, _>>()?;

    let mut walk = Walk { names: &names, process: 0, visit, failure: None };
    let mut json = serde_json::Deserializer::from_reader(open()?);
    let walked = At { walk: &mut walk, level: Level::Root }.deserialize(&mut json);
    if let Some(cause) = walk.failure {
        return Err(Error::Visitor(cause));
    }
    walked.map_err(invalid)?;
    Ok(names.into_iter().map(|names| names.process).collect())
}

impl Names {
    fn new(
        ProcessOutline { metadata, strings }: ProcessOutline,
        path: &Path,
    ) -> Result<Self, Error> {
        let version = metadata.wavelens.format_version;
        if version > FORMAT_VERSION {
            let problem = format!("trace format {version} needs a newer Wavelens");
            return Err(Error::invalid(path, problem));
        }
        let process = Process {
            pid: metadata.pid,
            command: metadata.command,
            start_ns: metadata.init_time,
            end_ns: metadata.fini_time,
            thread_names: metadata.wavelens.thread_names,
            warnings: metadata.wavelens.warnings,
        };
        let texts = strings.marker_api.into_iter().map(|text| (text.key, text.value.into_owned()));
        Ok(Self { process, kinds: strings.buffer_records, texts: texts.collect() })
    }

    fn record<'a>(&'a self, entry: &'a Entry, is_call: bool) -> Option<Record<'a>> {
        let name = self.kinds.get(entry.kind)?.operations.get(entry.operation)?;
        let correlation_id = entry.correlation_id.internal;
        Some(Record {
            kind: if is_call { Kind::HipCall } else { Kind::of_marker(name) },
            name,
            text: if is_call { None } else { self.texts.get(&correlation_id).map(String::as_str) },
            thread_id: entry.thread_id,
            start_ns: entry.start_timestamp,
            end_ns: entry.end_timestamp.max(entry.start_timestamp),
            correlation_id,
            ancestor: Some(entry.correlation_id.ancestor).filter(|&id| id != 0),
            arguments: entry.args.as_deref().unwrap_or_default(),
            unfinished: entry.unfinished,
        })
    }
}

struct Walk<'a> {
    names: &'a [Names],
    process: usize,
    visit: Visit<'a>,
    failure: Option<io::Error>,
}

impl Walk<'_> {
    fn entry<E: de::Error>(&mut self, entry: &Entry, is_call: bool) -> Result<(), E> {
        let names = self.names.get(self.process).ok_or_else(|| E::custom("the file changed"))?;
        let record = names.record(entry, is_call).ok_or_else(|| {
            E::custom(format!("operation {} of kind {} has no name", entry.operation, entry.kind))
        })?;
        (self.visit)(&names.process, &record).map_err(|cause| {
            self.failure = Some(cause);
            E::custom("stopped")
        })
    }
}

/// The values on the way down to the records.
#[derive(Clone, Copy)]
enum Level {
    Root,
    Processes,
    Process,
    Arrays,
    Entries { are_calls: bool },
}

struct At<'a, 'w> {
    walk: &'a mut Walk<'w>,
    level: Level,
}

impl<'de> DeserializeSeed<'de> for At<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        match self.level {
            Level::Processes | Level::Entries { .. } => json.deserialize_seq(self),
            Level::Root | Level::Process | Level::Arrays => json.deserialize_map(self),
        }
    }
}

impl<'de> Visitor<'de> for At<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("rocprofv3's layout")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<(), M::Error> {
        while let Some(key) = map.next_key::<String>()? {
            let level = match (self.level, key.as_str()) {
                (Level::Root, "rocprofiler-sdk-tool") => Level::Processes,
                (Level::Process, "buffer_records") => Level::Arrays,
                (Level::Arrays, "hip_api") => Level::Entries { are_calls: true },
                (Level::Arrays, "marker_api") => Level::Entries { are_calls: false },
                _ => {
                    map.next_value::<IgnoredAny>()?;
                    continue;
                }
            };
            map.next_value_seed(At { walk: self.walk, level })?;
        }
        Ok(())
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut array: S) -> Result<(), S::Error> {
        if let Level::Entries { are_calls } = self.level {
            while let Some(entry) = array.next_element()? {
                self.walk.entry(&entry, are_calls)?;
            }
        } else {
            while array.next_element_seed(At { walk: self.walk, level: Level::Process })?.is_some()
            {
                self.walk.process += 1;
            }
        }
        Ok(())
    }
}
