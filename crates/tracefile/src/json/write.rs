//! Writes one process. Each long array is a pass over the buffer file, so none is held in memory.

use std::io::{self, BufWriter, Write};

use serde::Serialize;

use super::kinds::Numbering;
use super::schema::{Correlation, Entry, Extension, FORMAT_VERSION, Handle, MarkerText, Metadata};
use crate::pairing::Wanted;
use crate::{Error, Kind, Process, Record, Recording};

/// The sizes of rocprofv3's own records, which its JSON repeats.
const HIP_RECORD_BYTES: u64 = 176;
const MARKER_RECORD_BYTES: u64 = 64;

pub(super) struct JsonWriter<'a> {
    out: BufWriter<&'a mut dyn Write>,
    /// Whether the array being written has no element yet.
    at_first: bool,
    processes: usize,
    pub(super) calls: u64,
    pub(super) markers: u64,
}

impl<'a> JsonWriter<'a> {
    pub(super) fn begin(out: &'a mut dyn Write) -> Result<Self, Error> {
        let out = BufWriter::with_capacity(256 << 10, out);
        let mut writer = Self { out, at_first: true, processes: 0, calls: 0, markers: 0 };
        writer.text(r#"{"rocprofiler-sdk-tool":["#)?;
        Ok(writer)
    }

    pub(super) fn finish(mut self) -> Result<(), Error> {
        self.text("]}\n")?;
        self.out.flush().map_err(Error::Visitor)
    }

    pub(super) fn process(&mut self, recording: &mut Recording) -> Result<Process, Error> {
        self.text(if self.processes == 0 { "\n" } else { ",\n" })?;
        self.processes += 1;

        self.text(r#"{"buffer_records":{"hip_api":["#)?;
        let mut numbering = Numbering::new();
        let process = recording.replay(Wanted::Calls, &mut |record| {
            self.calls += 1;
            self.element(&entry(record, &mut numbering))
        })?;
        self.text(r#"],"marker_api":["#)?;
        recording.replay(Wanted::Markers, &mut |record| {
            self.markers += 1;
            self.element(&entry(record, &mut numbering))
        })?;
        self.text(concat!(
            r#"],"kernel_dispatch":[],"hsa_api":[],"rccl_api":[],"memory_copy":[],"#,
            r#""memory_allocation":[],"scratch_memory":[],"rocdecode_api":[],"rocjpeg_api":[],"#,
            r#""pc_sample_host_trap":[],"pc_sample_stochastic":[]},"#,
            "\n",
        ))?;
        self.strings(recording, &numbering)?;
        self.text(concat!(
            r#""agents":[],"counters":[],"code_objects":[],"kernel_symbols":[],"#,
            r#""host_functions":[],"summary":[],"callback_records":{"counter_collection":[]},"#,
            "\n\"metadata\":",
        ))?;
        self.value(&metadata(recording, &process)).map_err(Error::Visitor)?;
        self.text("}")?;
        Ok(process)
    }

    fn strings(&mut self, recording: &mut Recording, numbering: &Numbering) -> Result<(), Error> {
        self.text(r#""strings":{"marker_api":["#)?;
        if self.markers > 0 {
            recording.replay(Wanted::Markers, &mut |record| {
                let value = record.text.unwrap_or_default().into();
                self.element(&MarkerText { key: record.correlation_id, value })
            })?;
        }
        self.text("],\n\"buffer_records\":")?;
        self.value(&numbering.kinds).map_err(Error::Visitor)?;
        self.text(concat!(
            r#","callback_records":[],"correlation_id":{"external":[]},"#,
            r#""counters":{"dimension_ids":[]},"pc_sample_instructions":[],"#,
            r#""pc_sample_comments":[],"att_filenames":[],"code_object_snapshot_filenames":[]},"#,
            "\n",
        ))
    }

    fn text(&mut self, json: &str) -> Result<(), Error> {
        self.at_first = true;
        self.out.write_all(json.as_bytes()).map_err(Error::Visitor)
    }

    fn element(&mut self, value: &impl Serialize) -> io::Result<()> {
        self.out.write_all(if self.at_first { b"\n" } else { b",\n" })?;
        self.at_first = false;
        self.value(value)
    }

    fn value(&mut self, value: &impl Serialize) -> io::Result<()> {
        Ok(serde_json::to_writer(&mut self.out, value)?)
    }
}

fn entry<'a>(record: &Record<'a>, numbering: &mut Numbering) -> Entry<'a> {
    let (kind, operation) = numbering.number(record);
    let is_call = record.kind == Kind::HipCall;
    Entry {
        size: if is_call { HIP_RECORD_BYTES } else { MARKER_RECORD_BYTES },
        kind,
        operation,
        correlation_id: Correlation {
            internal: record.correlation_id,
            external: 0,
            ancestor: record.ancestor.unwrap_or(0),
        },
        start_timestamp: record.start_ns,
        end_timestamp: record.end_ns,
        thread_id: record.thread_id,
        args: is_call.then(|| record.arguments.into()),
        stream_id: is_call.then(|| Handle { handle: stream(record).unwrap_or(0) }),
        unfinished: record.unfinished,
    }
}

fn stream(record: &Record) -> Option<u64> {
    let argument = record.arguments.iter().find(|argument| argument.c_type == "hipStream_t")?;
    u64::from_str_radix(argument.value.strip_prefix("0x")?, 16).ok()
}

fn metadata(recording: &Recording, process: &Process) -> Metadata {
    let Process { pid, command, start_ns, end_ns, thread_names, warnings } = process.clone();
    Metadata {
        node: recording.origin.node.clone(),
        pid,
        init_time: start_ns,
        fini_time: end_ns,
        command,
        config: Default::default(),
        wavelens: Extension { format_version: FORMAT_VERSION, thread_names, warnings },
    }
}
