//! Decodes on a thread of its own, so that a pass over one large trace has two cores.
//!
//! An analysis needs an engine's waves in order, so it cannot take the trace in pieces as the
//! profile does. It gets copies of the same records in the same order.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;

use wavelens_decode::{
    CounterSample, Instruction, Occupancy, OtherSimd, RealTime, Record, ShaderData, StateSpan, Wave,
};

use super::{Fold, ListedWave};
use crate::RowId;

/// A smaller trace is through before a thread pays.
pub(super) const LEAST_BYTES: u64 = 4 << 20;
/// A few parcels exist at once, so copies of longer waves would show in the memory.
pub(super) const MOST_WAVE_INSTRUCTIONS: usize = 1 << 19;
/// Enough that waking the other thread costs little.
const PARCEL_ITEMS: usize = 1 << 15;

/// The threads that read for any pass, relays included.
static READERS: AtomicUsize = AtomicUsize::new(0);

/// Counts a thread as reading while it lives.
pub(super) struct Reader(usize);

impl Reader {
    pub(super) fn begin() -> Reader {
        Reader(READERS.fetch_add(1, Relaxed) + 1)
    }

    /// One more, unless that would make more than `threads`.
    pub(super) fn spare(threads: usize) -> Option<Reader> {
        Some(Reader::begin()).filter(|reader| reader.0 <= threads)
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        READERS.fetch_sub(1, Relaxed);
    }
}

/// Runs `read` on a new thread and `fold` on this one. `None` if no thread could be started.
pub(super) fn run<T: Send>(
    read: &(dyn Fn(&mut dyn Fold) -> T + Sync),
    fold: &mut dyn Fold,
) -> Option<T> {
    std::thread::scope(|scope| {
        let ((full, arrivals), (returns, empty)) = (mpsc::sync_channel(2), mpsc::channel());
        let send = move || {
            let mut sender = Sender { parcel: Parcel::default(), full, empty };
            let result = read(&mut sender);
            sender.send();
            result
        };
        let thread = std::thread::Builder::new().spawn_scoped(scope, send).ok()?;
        for mut parcel in arrivals {
            parcel.empty_into(fold);
            _ = returns.send(parcel);
        }
        Some(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// A record that owns its list. A wave's lists are in its parcel, and it has their lengths.
enum Delivery {
    Wave(Wave<'static>, usize, usize),
    Occupancy(Vec<Occupancy>),
    Counters(Vec<CounterSample>),
    ShaderData(Vec<ShaderData>),
    RealTime(Vec<RealTime>),
    OtherSimd(Vec<OtherSimd>),
    Single(Record<'static>),
}

#[derive(Default)]
struct Parcel {
    deliveries: Vec<Delivery>,
    instructions: Vec<Instruction>,
    rows: Vec<Option<RowId>>,
    timelines: Vec<StateSpan>,
    /// The entries of all its lists.
    items: usize,
}

impl Parcel {
    fn empty_into(&mut self, fold: &mut dyn Fold) {
        let (mut steps, mut spans) = (0..0, 0..0);
        for delivery in self.deliveries.drain(..) {
            match delivery {
                Delivery::Wave(outline, instructions, states) => {
                    steps = steps.end..steps.end + instructions;
                    spans = spans.end..spans.end + states;
                    let mut wave: Wave<'_> = outline;
                    wave.instructions = &self.instructions[steps.clone()];
                    wave.timeline = &self.timelines[spans.clone()];
                    fold.wave(&ListedWave { wave: &wave, rows: &self.rows[steps.clone()] });
                }
                Delivery::Occupancy(all) => fold.record(Record::Occupancy(&all)),
                Delivery::Counters(all) => fold.record(Record::Counters(&all)),
                Delivery::ShaderData(all) => fold.record(Record::ShaderData(&all)),
                Delivery::RealTime(all) => fold.record(Record::RealTime(&all)),
                Delivery::OtherSimd(all) => fold.record(Record::OtherSimd(&all)),
                Delivery::Single(record) => fold.record(record),
            }
        }
        self.instructions.clear();
        self.rows.clear();
        self.timelines.clear();
        self.items = 0;
    }
}

struct Sender {
    parcel: Parcel,
    full: mpsc::SyncSender<Parcel>,
    empty: mpsc::Receiver<Parcel>,
}

impl Sender {
    fn add(&mut self, delivery: Delivery, items: usize) {
        self.parcel.deliveries.push(delivery);
        self.parcel.items += 1 + items;
        if self.parcel.items >= PARCEL_ITEMS {
            self.send();
        }
    }

    fn send(&mut self) {
        // The other end is gone only after a panic.
        _ = self.full.send(std::mem::take(&mut self.parcel));
        self.parcel = self.empty.try_recv().unwrap_or_default();
    }
}

impl Fold for Sender {
    fn wave(&mut self, wave: &ListedWave<'_>) {
        self.parcel.instructions.extend_from_slice(wave.instructions);
        self.parcel.rows.extend_from_slice(wave.rows);
        self.parcel.timelines.extend_from_slice(wave.timeline);
        let mut outline = Wave::default();
        (outline.place, outline.launch, outline.entry) = (wave.place, wave.launch, wave.entry);
        (outline.begin, outline.end) = (wave.begin, wave.end);
        (outline.complete, outline.contexts) = (wave.complete, wave.contexts);
        let (steps, spans) = (wave.instructions.len(), wave.timeline.len());
        self.add(Delivery::Wave(outline, steps, spans), steps);
    }

    fn record(&mut self, record: Record<'_>) {
        let single = |record| (Delivery::Single(record), 0);
        let (delivery, items) = match record {
            Record::Occupancy(all) => (Delivery::Occupancy(all.to_vec()), all.len()),
            Record::Counters(all) => (Delivery::Counters(all.to_vec()), all.len()),
            Record::ShaderData(all) => (Delivery::ShaderData(all.to_vec()), all.len()),
            Record::RealTime(all) => (Delivery::RealTime(all.to_vec()), all.len()),
            Record::OtherSimd(all) => (Delivery::OtherSimd(all.to_vec()), all.len()),
            Record::RealTimeFrequency(hertz) => single(Record::RealTimeFrequency(hertz)),
            Record::Event(event) => single(Record::Event(event)),
            Record::Dispatch(launch) => single(Record::Dispatch(launch)),
            Record::Warning(warning) => single(Record::Warning(warning)),
            _ => unreachable!("the crates are released together, and these are all records"),
        };
        self.add(delivery, items);
    }
}

#[cfg(test)]
mod tests {
    use wavelens_decode::{Decoder, NoCode};
    use wavelens_testkit::random;

    use super::*;

    impl Fold for Vec<String> {
        fn wave(&mut self, wave: &ListedWave<'_>) {
            self.push(format!("{wave:?}"));
        }

        fn record(&mut self, record: Record<'_>) {
            self.push(format!("{record:?}"));
        }
    }

    #[test]
    fn every_record_arrives_unchanged_and_in_order() {
        let of_family = |family: &_| [1, 2, 3, 4].map(|seed| random::trace(*family, seed).bytes);
        let traces: Vec<_> = wavelens_decode::Family::ALL.iter().flat_map(of_family).collect();
        let read = |fold: &mut dyn Fold| {
            let (mut decoder, mut instructions) = (Decoder::default(), 0);
            for trace in traces.iter().cycle() {
                let sink = &mut |record: Record<'_>| match record {
                    Record::Wave(wave) => {
                        let rows = instructions..instructions + wave.instructions.len();
                        instructions = rows.end;
                        let rows: Vec<_> = rows.map(|row| Some(RowId::new(row))).collect();
                        fold.wave(&ListedWave { wave, rows: &rows });
                    }
                    other => fold.record(other),
                };
                decoder.decode(trace, &mut NoCode, sink).unwrap();
                if instructions > 5 * PARCEL_ITEMS {
                    break;
                }
            }
            instructions
        };
        let (mut direct, mut relayed) = (Vec::<String>::new(), Vec::new());
        assert_eq!(run(&read, &mut relayed), Some(read(&mut direct)));
        assert!(direct == relayed);
    }
}
