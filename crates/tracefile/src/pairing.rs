//! Pairs each beginning with its end, and works out correlation ids and enclosing ranges.
//!
//! Doing so here, not in the traced program, leaves its threads with no state to share.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::rc::Rc;

use crate::format::{Moment, Origin, Tag, leading_words};
use crate::merge::Event;
use crate::model::{MOMENTS, PROCESS_RANGE, THREAD_RANGE};
use crate::operation::{Operation, describe};
use crate::{Argument, Kind, Process, Record};

const ENTRY_ONLY: &str = "this version of HIP is unknown, so its calls have no duration or \
    arguments; WAVELENS_HIP_DATA_SIZE lifts that";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    All,
    Calls,
    Markers,
}

#[derive(Clone, Copy)]
struct Beginning {
    thread_id: u64,
    start_ns: u64,
    correlation_id: u64,
    ancestor: Option<u64>,
}

impl Beginning {
    fn record<'a>(self, kind: Kind, name: &'a str, end: End) -> Record<'a> {
        let Self { thread_id, start_ns, correlation_id, ancestor } = self;
        Record {
            kind,
            name,
            text: None,
            thread_id,
            start_ns,
            end_ns: end.time_ns.max(start_ns),
            correlation_id,
            ancestor,
            arguments: &[],
            unfinished: !end.seen,
        }
    }
}

#[derive(Clone, Copy)]
struct End {
    time_ns: u64,
    seen: bool,
}

struct OpenCall {
    beginning: Beginning,
    code: u16,
    operation: Rc<Operation>,
    arguments: Vec<Argument>,
}

struct OpenRange {
    beginning: Beginning,
    name: &'static str,
    text: String,
}

#[derive(Default)]
struct Thread {
    calls: Vec<OpenCall>,
    /// By correlation id, so the last is the innermost.
    ranges: BTreeMap<u64, OpenRange>,
    /// For each ROCTx library, the correlation ids of its pushes. A hidden push has none.
    pushes: BTreeMap<u16, Vec<Option<u64>>>,
    kernel_names: HashMap<u64, String>,
}

/// Where records go.
struct Sink<'a> {
    wanted: Wanted,
    visit: &'a mut dyn FnMut(&Record) -> io::Result<()>,
}

impl Sink<'_> {
    fn call(&mut self, call: &OpenCall, end: End) -> io::Result<()> {
        if self.wanted == Wanted::Markers {
            return Ok(());
        }
        let record = call.beginning.record(Kind::HipCall, &call.operation.name, end);
        (self.visit)(&Record { arguments: &call.arguments, ..record })
    }

    fn marker(&mut self, range: &OpenRange, end: End) -> io::Result<()> {
        if self.wanted == Wanted::Calls {
            return Ok(());
        }
        let record = range.beginning.record(Kind::of_marker(range.name), range.name, end);
        (self.visit)(&Record { text: Some(&range.text), ..record })
    }
}

pub(crate) struct Pairing<'a> {
    sink: Sink<'a>,
    process: Process,
    operations: BTreeMap<u16, Rc<Operation>>,
    threads: BTreeMap<u64, Thread>,
    /// The thread and correlation id of each started range, by ROCTx library and id.
    started: HashMap<(u16, u64), (u64, u64)>,
    last_correlation_id: u64,
    pub(crate) damaged: bool,
}

impl<'a> Pairing<'a> {
    pub(crate) fn new(
        origin: &Origin,
        wanted: Wanted,
        visit: &'a mut dyn FnMut(&Record) -> io::Result<()>,
    ) -> Self {
        let process = Process {
            pid: origin.pid,
            command: origin.command.clone(),
            start_ns: origin.start_ns,
            end_ns: origin.start_ns,
            ..Process::default()
        };
        let (operations, threads, started) = Default::default();
        let sink = Sink { wanted, visit };
        Self { sink, process, operations, threads, started, last_correlation_id: 0, damaged: false }
    }

    pub(crate) fn apply(&mut self, event: &Event) -> io::Result<()> {
        self.process.end_ns = self.process.end_ns.max(event.time_ns);
        match event.tag {
            Tag::Time | Tag::Flush => {}
            Tag::Operation => self.define_operation(event),
            Tag::ThreadName => self.name_thread(event),
            Tag::KernelName => {
                if let Some((handle, name)) = self.word_and_text(event) {
                    self.thread(event).kernel_names.insert(handle, name);
                }
            }
            Tag::Enter => return self.enter(event),
            Tag::Exit => return self.exit(event),
            Tag::Moment => return self.moment(event),
            Tag::Push | Tag::HiddenPush => {
                let id = (event.tag == Tag::Push)
                    .then(|| self.open_range(event, THREAD_RANGE, text(event.payload)));
                self.thread(event).pushes.entry(event.code).or_default().push(id);
            }
            Tag::Pop => {
                // With nothing open, the push came before the start.
                let pushed = self.thread(event).pushes.get_mut(&event.code).and_then(Vec::pop);
                let range = pushed.flatten().map(|id| (event.thread_serial, id));
                return self.close_range(range, event);
            }
            Tag::RangeStart => {
                if let Some((range_id, text)) = self.word_and_text(event) {
                    let id = self.open_range(event, PROCESS_RANGE, text);
                    self.started.insert((event.code, range_id), (event.thread_serial, id));
                }
            }
            Tag::RangeStop => {
                let range = self.word_and_text(event).map(|(range_id, _)| (event.code, range_id));
                let range = range.and_then(|key| self.started.remove(&key));
                return self.close_range(range, event);
            }
            Tag::Stop => return self.abandon_ranges(event.time_ns),
        }
        Ok(())
    }

    /// Ends what is still open at the time of the last event.
    pub(crate) fn finish(mut self) -> io::Result<Process> {
        let end = End { time_ns: self.process.end_ns, seen: false };
        for call in self.threads.values().flat_map(|thread| thread.calls.iter().rev()) {
            self.sink.call(call, end)?;
        }
        self.abandon_ranges(end.time_ns)?;
        if self.operations.values().any(|operation| operation.entry_only) {
            self.process.warnings.push(ENTRY_ONLY.to_owned());
        }
        Ok(self.process)
    }

    fn thread(&mut self, event: &Event) -> &mut Thread {
        self.threads.entry(event.thread_serial).or_default()
    }

    fn word_and_text(&mut self, event: &Event) -> Option<(u64, String)> {
        let word = leading_words(event.payload);
        self.damaged |= word.is_none();
        word.map(|[word]| (word, text(&event.payload[8..])))
    }

    fn define_operation(&mut self, event: &Event) {
        match serde_json::from_slice(event.payload) {
            Ok(operation) => drop(self.operations.insert(event.code, Rc::new(operation))),
            Err(_) => self.damaged = true,
        }
    }

    fn name_thread(&mut self, event: &Event) {
        self.process.thread_names.insert(event.thread_id, text(event.payload));
    }

    fn begin(&mut self, event: &Event) -> Beginning {
        self.last_correlation_id += 1;
        let correlation_id = self.last_correlation_id;
        let thread = self.thread(event);
        let call = thread.calls.last().map(|call| call.beginning.correlation_id);
        let ancestor = call.max(thread.ranges.keys().next_back().copied());
        Beginning { thread_id: event.thread_id, start_ns: event.time_ns, correlation_id, ancestor }
    }

    fn enter(&mut self, event: &Event) -> io::Result<()> {
        let Some(operation) = self.operations.get(&event.code).cloned() else {
            self.damaged = true;
            return Ok(());
        };
        let beginning = self.begin(event);
        let mut call = OpenCall { beginning, code: event.code, operation, arguments: Vec::new() };
        if call.operation.entry_only {
            return self.sink.call(&call, End { time_ns: event.time_ns, seen: true });
        }
        let wanted = self.sink.wanted;
        let thread = self.thread(event);
        if wanted != Wanted::Markers {
            let parameters = &call.operation.arguments;
            describe(parameters, event.payload, &thread.kernel_names, &mut call.arguments);
        }
        thread.calls.push(call);
        Ok(())
    }

    fn exit(&mut self, event: &Event) -> io::Result<()> {
        let thread = self.thread(event);
        // A forked child can leave a call that its parent entered.
        let Some(mut call) = thread.calls.pop_if(|call| call.code == event.code) else {
            return Ok(());
        };
        describe(&call.operation.results, event.payload, &thread.kernel_names, &mut call.arguments);
        self.sink.call(&call, End { time_ns: event.time_ns, seen: true })
    }

    fn moment(&mut self, event: &Event) -> io::Result<()> {
        let Some(name) = MOMENTS.get(usize::from(event.code)) else {
            self.damaged = true;
            return Ok(());
        };
        if event.code == Moment::NameOsThread as u16 {
            self.name_thread(event);
        }
        let moment = OpenRange { beginning: self.begin(event), name, text: text(event.payload) };
        self.sink.marker(&moment, End { time_ns: event.time_ns, seen: true })
    }

    fn open_range(&mut self, event: &Event, name: &'static str, text: String) -> u64 {
        let beginning = self.begin(event);
        let range = OpenRange { beginning, name, text };
        self.thread(event).ranges.insert(beginning.correlation_id, range);
        beginning.correlation_id
    }

    fn close_range(&mut self, thread_and_id: Option<(u64, u64)>, event: &Event) -> io::Result<()> {
        let end = End { time_ns: event.time_ns, seen: true };
        thread_and_id
            .and_then(|(thread, id)| self.threads.get_mut(&thread)?.ranges.remove(&id))
            .map_or(Ok(()), |range| self.sink.marker(&range, end))
    }

    fn abandon_ranges(&mut self, time_ns: u64) -> io::Result<()> {
        self.started.clear();
        for thread in self.threads.values_mut() {
            thread.pushes.clear();
            while let Some((_, range)) = thread.ranges.pop_last() {
                self.sink.marker(&range, End { time_ns, seen: false })?;
            }
        }
        Ok(())
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
