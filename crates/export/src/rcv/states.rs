//! `wstates<k>.json`: how many waves are in state `k` over time.

use std::io;
use std::path::Path;

use serde::Serialize;
use wavelens_analysis::decode::Wave;

use super::save;

const STATE_COUNT: usize = 5;
const FIRST_FOLD_LENGTH: usize = 1 << 16;

#[derive(Default)]
pub(super) struct States([Changes; STATE_COUNT]);

/// Cycles, each with a change in the count of waves. One whose changes cancel is still listed.
#[derive(Default)]
struct Changes {
    list: Vec<(i64, i32)>,
    folded_length: usize,
}

impl Changes {
    fn extend(&mut self, changes: impl IntoIterator<Item = (i64, i32)>) {
        self.list.extend(changes);
        // So memory follows the distinct cycles, not the spans of all waves.
        if self.list.len() > FIRST_FOLD_LENGTH.max(2 * self.folded_length) {
            self.fold();
        }
    }

    fn fold(&mut self) {
        self.list.sort_by_key(|(cycle, _)| *cycle);
        self.list.dedup_by(|(cycle, change), (kept_cycle, sum)| {
            *sum += if cycle == kept_cycle { *change } else { 0 };
            cycle == kept_cycle
        });
        self.folded_length = self.list.len();
    }
}

impl States {
    pub(super) fn add(&mut self, wave: &Wave<'_>) {
        let mut begin = wave.begin;
        for span in wave.timeline {
            let end = begin.wrapping_add(span.duration.into());
            self.0[span.state as usize].extend([(begin, 1), (end, -1)]);
            begin = end;
        }
    }
}

#[derive(Serialize)]
struct StateFile<'a> {
    name: &'a str,
    state: Vec<i32>,
    time: Vec<i64>,
}

pub(super) fn write(folder: &Path, engines: impl Iterator<Item = States>) -> io::Result<()> {
    let mut all = States::default();
    for engine in engines {
        all.0.iter_mut().zip(engine.0).for_each(|(all, own)| all.extend(own.list));
    }
    for (number, mut changes) in all.0.into_iter().enumerate().filter(|it| !it.1.list.is_empty()) {
        changes.fold();
        let (name, mut waves) = (format!("wstates{number}.json"), 0);
        let counts = changes.list.into_iter().map(|(cycle, change)| {
            waves += change;
            (waves, cycle)
        });
        let (state, time) = counts.unzip();
        save(folder, &name, &StateFile { name: &name, state, time })?;
    }
    Ok(())
}
