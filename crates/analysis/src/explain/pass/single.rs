//! The pass's walk for one wave at a time, for those who draw or export waves.

use std::mem::take;

use super::held::HeldWave;
use super::log::WaveLog;
use super::sums::KernelSums;
use super::walk::{Books, Walker};
use crate::ListedWave;
use crate::explain::program::Program;
use crate::explain::step::Step;
use crate::explain::{WaitLink, WaveName};

#[derive(Debug)]
pub(in crate::explain) struct SingleWalker<'a> {
    walker: Walker<'a>,
    /// Nobody reads these sums.
    sums: KernelSums,
    spare_steps: Vec<Step>,
}

impl<'a> SingleWalker<'a> {
    pub(in crate::explain) fn new(program: &'a Program<'a>) -> SingleWalker<'a> {
        let (sums, spare_steps) = Default::default();
        SingleWalker { walker: Walker::new(program), sums, spare_steps }
    }

    pub(in crate::explain) fn log(&mut self, wave: &ListedWave<'_>) -> WaveLog {
        let name = WaveName::new(0, 0, wave.place);
        let mut held = HeldWave::new(wave, name, 0, 0, take(&mut self.spare_steps));
        let (mut log, sums) = (WaveLog::new(name, wave), &mut self.sums);
        let books = Books { busy: None, slots: None, sums, log: Some(&mut log) };
        self.walker.walk(wave, &mut held, books, i64::MAX);
        self.spare_steps = held.steps;
        log
    }

    pub(in crate::explain) fn reuse(&mut self, mut waits: Vec<WaitLink>) {
        self.walker.in_flight.spare_links.append(&mut waits);
    }
}
