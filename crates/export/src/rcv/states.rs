//! `wstates<k>.json`: how many waves are in state `k` over time.
//!
//! The files list every cycle at which a count may change, in order, but waves come as they end.
//! So the changes are sorted in runs, which wait in a nameless file until they are merged.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::Path;

use wavelens_analysis::decode::Wave;

use super::create;

const STATE_COUNT: usize = 5;
const RUN_LENGTH: usize = if cfg!(test) { 64 } else { 1 << 18 };
const CHANGE_BYTES: usize = 12;
/// How many changes of a run are read back at a time.
const READ_LENGTH: usize = 1024;

/// A cycle, with a change in the count of waves. One whose changes cancel is still listed.
type Change = (i64, i32);

#[derive(Default)]
pub(super) struct States {
    latest: [Vec<Change>; STATE_COUNT],
    /// The bytes of each earlier run in `spill`.
    runs: [Vec<Range<u64>>; STATE_COUNT],
    spill: Option<File>,
}

impl States {
    pub(super) fn add(&mut self, wave: &Wave<'_>, folder: &Path) -> io::Result<()> {
        let mut begin = wave.begin;
        for span in wave.timeline {
            let (state, end) = (span.state as usize, begin.wrapping_add(span.duration.into()));
            self.latest[state].extend([(begin, 1), (end, -1)]);
            if self.latest[state].len() >= RUN_LENGTH {
                self.end_run(state, folder)?;
            }
            begin = end;
        }
        Ok(())
    }

    /// Leaves nothing in memory, since a dispatch can have many engines.
    pub(super) fn finish(&mut self, folder: &Path) -> io::Result<()> {
        (0..STATE_COUNT).try_for_each(|state| self.end_run(state, folder))?;
        self.latest = Default::default();
        Ok(())
    }

    fn end_run(&mut self, state: usize, folder: &Path) -> io::Result<()> {
        let changes = &mut self.latest[state];
        if changes.is_empty() {
            return Ok(());
        }
        let spill = match &mut self.spill {
            Some(file) => file,
            none => none.insert(tempfile::tempfile_in(folder)?),
        };
        // Each wave's changes are in order already, which this sort makes use of.
        changes.sort_by_key(|(cycle, _)| *cycle);
        let (start, mut out) =
            (spill.stream_position()?, BufWriter::with_capacity(1 << 16, &*spill));
        for alike in changes.chunk_by(|a, b| a.0 == b.0) {
            out.write_all(&alike[0].0.to_le_bytes())?;
            out.write_all(&alike.iter().map(|(_, change)| change).sum::<i32>().to_le_bytes())?;
        }
        self.runs[state].push(start..out.stream_position()?);
        changes.clear();
        Ok(())
    }
}

/// Reads one run back.
struct Run<'a> {
    spill: &'a File,
    unread: Range<u64>,
    /// The next one last.
    changes: Vec<Change>,
}

impl Run<'_> {
    fn next(&mut self) -> io::Result<Option<Change>> {
        if self.changes.is_empty() {
            let length =
                (self.unread.end - self.unread.start).min((READ_LENGTH * CHANGE_BYTES) as u64);
            let mut bytes = vec![0; length as usize];
            self.spill.read_exact_at(&mut bytes, self.unread.start)?;
            self.unread.start += length;
            let change = |&[cycle @ .., a, b, c, d]: &[u8; CHANGE_BYTES]| {
                (i64::from_le_bytes(cycle), i32::from_le_bytes([a, b, c, d]))
            };
            self.changes.extend(bytes.as_chunks().0.iter().rev().map(change));
        }
        Ok(self.changes.pop())
    }
}

/// Calls `each` with every cycle of `runs` in order, and the count of waves from then on.
fn merge(
    mut runs: Vec<Run<'_>>,
    mut each: impl FnMut(i64, i32) -> io::Result<()>,
) -> io::Result<()> {
    let (mut firsts, mut waves) = (BinaryHeap::new(), 0);
    for (index, run) in runs.iter_mut().enumerate() {
        firsts.extend(run.next()?.map(|change| Reverse((change, index))));
    }
    while let Some(&Reverse(((cycle, change), index))) = firsts.peek() {
        waves += change;
        match (runs[index].next()?, firsts.peek_mut()) {
            (Some(next), Some(mut first)) => *first = Reverse((next, index)),
            (_, first) => _ = first.map(PeekMut::pop),
        }
        if firsts.peek().is_none_or(|Reverse(((next, _), _))| *next != cycle) {
            each(cycle, waves)?;
        }
    }
    Ok(())
}

pub(super) fn write(folder: &Path, engines: &[&States]) -> io::Result<()> {
    for state in 0..STATE_COUNT {
        let runs = || {
            let spilled = engines
                .iter()
                .filter_map(|engine| Some((engine.spill.as_ref()?, &engine.runs[state])));
            let of_engine = spilled
                .flat_map(|(spill, runs)| runs.iter().map(move |bytes| (spill, bytes.clone())));
            Vec::from_iter(of_engine.map(|(spill, unread)| Run {
                spill,
                unread,
                changes: Vec::new(),
            }))
        };
        if runs().is_empty() {
            continue;
        }
        let name = format!("wstates{state}.json");
        create(&folder.join(&name), |out| {
            write!(out, r#"{{"name":"{name}""#)?;
            type Value = fn(i64, i32) -> i64;
            let lists: [(_, Value); 2] =
                [("state", |_, waves| waves.into()), ("time", |cycle, _| cycle)];
            for (member, value) in lists {
                write!(out, r#","{member}":"#)?;
                let mut before = &b"["[..];
                merge(runs(), |cycle, waves| {
                    out.write_all(std::mem::replace(&mut before, b","))?;
                    Ok(serde_json::to_writer(&mut *out, &value(cycle, waves))?)
                })?;
                write!(out, "]")?;
            }
            write!(out, "}}")
        })?;
    }
    Ok(())
}

#[test]
fn runs_of_several_engines_merge_into_one_list() {
    use wavelens_analysis::decode::{State, StateSpan};
    let folder = tempfile::tempdir().unwrap();
    let timeline =
        [State::Exec, State::Wait].map(|state| StateSpan { state, duration: 2 }).repeat(100);
    let engines = [2, 0].map(|begin| {
        let (mut states, mut wave) = (States::default(), Wave::default());
        (wave.begin, wave.timeline) = (begin, &timeline);
        states.add(&wave, folder.path()).and_then(|()| states.finish(folder.path())).unwrap();
        states
    });
    write(folder.path(), &engines.each_ref()).unwrap();
    let name = format!("wstates{}.json", State::Exec as usize);
    let written: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.path().join(&name)).unwrap()).unwrap();
    let (state, time) = ([vec![1; 200], vec![0]].concat(), Vec::from_iter((0..=400).step_by(2)));
    assert_eq!(written, serde_json::json!({"name": name, "state": state, "time": time}));
}
