//! The HIP calls and ROCTx ranges of the tracer's JSON.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::{self, Write};
use std::path::Path;

use wavelens_output::text::base_name;
use wavelens_tracefile::{self as tracefile, Kind, Process, Record};

use super::lanes::Lanes;
use super::proto::{self, Track};
use super::writer::{Label, TrackId, Value, Writer};

/// Converts the file `trace`, and returns the warnings that it holds.
///
/// Calls are streamed; ranges are kept until the end, since they must be nested.
pub fn write_hip_trace(out: &mut dyn Write, trace: &Path) -> io::Result<Vec<String>> {
    let (writer, processes, threads) = (Writer::new(out)?, BTreeMap::new(), BTreeMap::new());
    let mut timeline = Timeline { writer, processes, threads };
    let read = tracefile::read_json(trace, |process, record| timeline.add(process, record));
    let processes = read.map_err(|error| match error {
        tracefile::Error::Visitor(cause) => cause,
        other => io::Error::new(io::ErrorKind::InvalidData, other),
    })?;
    timeline.finish(&processes)?;
    Ok(processes.into_iter().flat_map(|process| process.warnings).collect())
}

struct Timeline<'a> {
    writer: Writer<'a>,
    processes: BTreeMap<u32, TrackId>,
    threads: BTreeMap<(u32, u64), Thread>,
}

struct Thread {
    track: TrackId,
    calls: Lanes,
    /// Ranges that were started and stopped, or that do not nest.
    free_ranges: Lanes,
    pushed_ranges: Vec<Range>,
}

struct Range {
    span: (u64, u64),
    name: String,
    identity: Vec<(&'static str, Value<'static>)>,
}

impl Timeline<'_> {
    fn process(&mut self, process: &Process) -> io::Result<TrackId> {
        let vacant = match self.processes.entry(process.pid) {
            Entry::Occupied(known) => return Ok(*known.get()),
            Entry::Vacant(vacant) => vacant,
        };
        let process = Some(proto::Process {
            pid: process.pid.cast_signed(),
            command: process.command.clone(),
            name: process.command.first().map(|program| base_name(program).to_owned()),
        });
        Ok(*vacant.insert(self.writer.track(None, Track { process, ..Track::default() })?))
    }

    fn add(&mut self, process: &Process, record: &Record<'_>) -> io::Result<()> {
        let parent = self.process(process)?;
        let writer = &mut self.writer;
        let thread = match self.threads.entry((process.pid, record.thread_id)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(Thread::new(writer, parent, process, record.thread_id)?)
            }
        };
        let (span, name) = ((record.start_ns, record.end_ns), record.label());
        let mut arguments: Vec<(&str, _)> = identity(record);
        arguments.extend(record.arguments.iter().map(|it| (&*it.name, Value::Text(&it.value))));
        arguments
            .extend(record.text.filter(|text| *text != name).map(|it| ("text", Value::Text(it))));
        let label = |category| Label { category, name, arguments: &arguments };
        match record.kind {
            Kind::HipCall => thread.calls.slice(writer, span, label("hip")),
            Kind::ProcessRange => thread.free_ranges.slice(writer, span, label("roctx")),
            Kind::ThreadRange => {
                let range = Range { span, name: name.to_owned(), identity: identity(record) };
                thread.pushed_ranges.push(range);
                Ok(())
            }
            _ => writer.instant(thread.track, record.start_ns, label("roctx")),
        }
    }

    fn finish(mut self, processes: &[Process]) -> io::Result<()> {
        for process in processes {
            let track = self.process(process)?;
            for name in &process.warnings {
                let label = Label { category: "warning", name, arguments: &[] };
                self.writer.instant(track, process.start_ns, label)?;
            }
        }
        self.threads.into_values().try_for_each(|thread| thread.write_ranges(&mut self.writer))?;
        let start_ns = processes.iter().map(|process| process.start_ns).min();
        self.writer.sign(start_ns.unwrap_or(0), "nanoseconds of CLOCK_BOOTTIME")
    }
}

impl Thread {
    fn new(
        writer: &mut Writer<'_>,
        parent: TrackId,
        process: &Process,
        id: u64,
    ) -> io::Result<Thread> {
        let (pid, name) = (process.pid.cast_signed(), process.thread_names.get(&id).cloned());
        let thread = Some(proto::Thread { pid, tid: id.cast_signed(), name });
        let track = writer.track(Some(parent), Track { thread, ..Track::default() })?;
        let (calls, free_ranges) = (Lanes::new(track, "HIP", 0), Lanes::new(track, "ROCTx", 1));
        Ok(Thread { track, calls, free_ranges, pushed_ranges: Vec::new() })
    }

    fn write_ranges(mut self, writer: &mut Writer<'_>) -> io::Result<()> {
        self.pushed_ranges.sort_by_key(|range| (range.span.0, Reverse(range.span.1)));
        let mut open_ends = Vec::new();
        for Range { span, name, identity } in &self.pushed_ranges {
            let label = Label { category: "roctx", name, arguments: identity };
            while open_ends.pop_if(|end| *end <= span.0).is_some() {}
            if open_ends.last().is_some_and(|end| *end < span.1) {
                self.free_ranges.slice(writer, *span, label)?;
            } else {
                open_ends.push(span.1);
                writer.slice(self.track, *span, label)?;
            }
        }
        Ok(())
    }
}

fn identity(record: &Record<'_>) -> Vec<(&'static str, Value<'static>)> {
    let numbers = [
        ("correlation_id", Some(record.correlation_id)),
        ("ancestor", record.ancestor),
        ("unfinished", record.unfinished.then_some(1)),
    ];
    numbers.into_iter().filter_map(|(name, value)| Some((name, Value::Number(value?)))).collect()
}
