//! How a wave hands over to its log, and takes the instructions that were resolved there.

use std::ops::Range;

use super::{Mode, Wave, common_steps, trim};
use crate::cpu::Cpu;
use crate::tokens::gfx9::code;
use crate::waves::body::TooLarge;
use crate::waves::columns::{Columns, Repeats, bits_of, each_bit, warm_up};
use crate::waves::gfx9::epoch::Epoch;
use crate::waves::gfx9::log::Cells;
use crate::waves::gfx9::outcome::Outcome;
use crate::{Category, State};

impl Wave {
    /// The outcome of its last instruction, if nothing else bears on the codes from the next on.
    #[inline]
    pub fn steady_outcome(&self, epoch: Epoch, next_code: u32, next_time: i64) -> Option<Outcome> {
        let last = self.body.instructions.last().filter(|last| !last.is(Category::None))?;
        let awaits_nothing = self.pending.is_empty() && self.stall_marks.is_empty();
        let is_executing = self.mode == Mode::Running && self.state == State::Exec;
        let is_in_order = last.time < next_time
            && (epoch.clock..=next_time.min(last.end())).contains(&self.since)
            && self.message_time <= next_time;
        // A barrier begins when its message issued.
        let end = if next_code == code::IMMEDIATE {
            last.end().max(self.message_time)
        } else {
            last.end()
        };
        let last_time =
            epoch.time(end - 4).filter(|_| awaits_nothing && is_executing && is_in_order)?;
        Some(Outcome(last_time | (i32::from(self.is_overtaken) * Outcome::OVERTAKEN)))
    }

    /// Takes a batch of resolved rows from its log.
    #[inline(always)]
    pub fn apply_outcomes(
        &mut self,
        cells: &Cells,
        rows: Range<usize>,
        epoch: Epoch,
        columns: &mut Columns,
        cpu: Cpu,
    ) -> Result<(), TooLarge> {
        let (start, count) = (rows.start, rows.len());
        self.body.reserve(count)?;
        warm_up(&self.body, count, 0);
        common_steps::work_out(cells, rows, columns);
        let outcome = |row: usize| Outcome(cells.instructions.codes[start + row]);
        let was_overtaken =
            std::mem::replace(&mut self.is_overtaken, outcome(count - 1).is_overtaken());
        let keeps_its_length = was_overtaken && outcome(0).is(Category::Immed);
        if let Some(last) = self.body.instructions.last_mut().filter(|_| !keeps_its_length) {
            trim(last, epoch.clock_at(cells.instructions.times[start]));
        }
        for row in each_bit(columns.special_rows(cpu) & bits_of(&(0..count))) {
            self.latest[outcome(row).op()] = (self.body.instructions.len() + row) as u32;
        }
        if self.message_time != 0 && (0..count).any(|row| outcome(row).is(Category::Immed)) {
            self.message_time = 0;
        }
        columns.append_instructions(&mut self.body, epoch.clock, 0..count, cpu);
        let since = (self.since - epoch.clock) as i32;
        columns.append_timeline(&mut self.body, since, 0..count, Repeats::Apart, cpu);
        self.since = epoch.clock + i64::from(columns.pause_ends[count - 1]);
        Ok(())
    }
}
