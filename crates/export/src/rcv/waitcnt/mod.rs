//! `wave.waitcnt`: the operations that each wait retired, by the rule of AMD's tools.
//!
//! That rule has faults, which are kept so that the files are the same. Analyses do not use it.

mod classify;

use wavelens_analysis::{Listing, RowId};

use classify::{COUNTERS, Counter, Effect};

/// What each row of a listing does to the counters.
pub(super) struct Program(Vec<Effect>);

impl Program {
    pub(super) fn new(listing: &Listing, gfxip: u32) -> Program {
        Program(listing.rows().iter().map(|row| classify::effect(&row.text, gfxip)).collect())
    }

    /// An entry for each executed wait and each of its counters that retired something.
    pub(super) fn waits(&self, rows: &[Option<RowId>]) -> Vec<(RowId, Vec<RowId>)> {
        let (mut pending, mut entries) = (Pending::default(), Vec::new());
        for &row in rows.iter().flatten() {
            match &self.0[row.index()] {
                Effect::None => {}
                Effect::Raise { counter, times, unordered } => {
                    let queue = &mut pending.queues[*counter as usize];
                    queue.rows.extend(std::iter::repeat_n(row, *times));
                    queue.unordered |= unordered;
                }
                Effect::Flat(counter) => {
                    pending.queues[*counter as usize].flat.push(row);
                    pending.queues[*counter as usize].unordered = true;
                    pending.queues[Counter::Lds as usize].unordered = true;
                }
                Effect::Wait(limits) => {
                    let retired =
                        limits.iter().map(|&(counter, left)| pending.retire(counter, left));
                    entries.extend(retired.filter(|it| !it.is_empty()).map(|it| (row, it)));
                }
                Effect::WaitIdle => entries.push((row, pending.retire_all())),
            }
        }
        entries
    }
}

#[derive(Default)]
struct Queue {
    rows: Vec<RowId>,
    /// Flat operations, which a wait on the LDS counter retires as well.
    flat: Vec<RowId>,
    unordered: bool,
}

#[derive(Default)]
struct Pending {
    queues: [Queue; COUNTERS],
}

impl Pending {
    fn retire(&mut self, counter: Counter, left: usize) -> Vec<RowId> {
        let queue = &mut self.queues[counter as usize];
        queue.unordered &= left != 0;
        if queue.unordered {
            return Vec::new();
        }
        let flat_owner = if counter == Counter::Lds { Counter::Load } else { counter };
        let mut retired = std::mem::take(&mut self.queues[flat_owner as usize].flat);
        let rows = &mut self.queues[counter as usize].rows;
        retired.extend(rows.drain(..rows.len().saturating_sub(left)));
        if counter == Counter::Lds && !retired.is_empty() {
            retired.append(&mut self.queues[Counter::Store as usize].flat);
        }
        retired
    }

    fn retire_all(&mut self) -> Vec<RowId> {
        self.queues.iter_mut().flat_map(|queue| queue.rows.drain(..)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs `code` from top to bottom, and gives the entries by line.
    fn waits(gfxip: u32, code: &str) -> Vec<(usize, Vec<usize>)> {
        let program = Program(code.split("; ").map(|it| classify::effect(it, gfxip)).collect());
        let rows: Vec<_> = (0..program.0.len()).map(|index| Some(RowId::new(index))).collect();
        let lines = |rows: Vec<RowId>| rows.into_iter().map(RowId::index).collect();
        program.waits(&rows).into_iter().map(|(wait, rows)| (wait.index(), lines(rows))).collect()
    }

    #[test]
    fn a_scalar_load_holds_everything_back_until_a_wait_for_zero() {
        let code = "ds_read_b32; s_load_dword; s_waitcnt lgkmcnt(1); global_store_dword; \
                    s_waitcnt vmcnt(0) lgkmcnt(0)";
        assert_eq!(waits(9, code), [(4, vec![0, 1]), (4, vec![3])]);
    }

    #[test]
    fn flat_operations_come_first_and_retire_once() {
        let code =
            "ds_read_b32; flat_load_dword; s_waitcnt vmcnt(1); s_waitcnt vmcnt(0) lgkmcnt(0)";
        assert_eq!(waits(9, code), [(3, vec![1, 0])]);
    }

    #[test]
    fn gfx11_has_a_store_counter_whose_operand_reads_as_zero() {
        let code = "global_store_b32; global_load_b32; global_store_b32; s_sendmsg_rtn_b32; \
                    s_waitcnt_depctr 0xfff; s_waitcnt_vscnt null, 0x1; s_waitcnt vmcnt(0) lgkmcnt(1)";
        assert_eq!(waits(11, code), [(5, vec![0, 2]), (6, vec![1]), (6, vec![3])]);
    }

    #[test]
    fn a_combined_gfx12_wait_gives_its_whole_operand_to_the_lds_counter() {
        let code = "global_load_b32; global_load_b32; ds_load_b32; s_load_b32; \
                    s_wait_loadcnt_dscnt 0x100; s_wait_kmcnt 0x0; s_wait_idle; s_wait_idle";
        assert_eq!(waits(12, code), [(4, vec![0, 1]), (5, vec![3]), (6, vec![2]), (7, vec![])]);
    }
}
