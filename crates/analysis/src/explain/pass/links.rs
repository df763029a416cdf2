//! The waits of one wave, for those who want them without the rest of the pass.

use super::charge::{InFlight, Links, Operation, Waiting};
use crate::ListedWave;
use crate::explain::WaitLink;
use crate::explain::isa::Role;
use crate::explain::program::Program;

/// Which operations a wait retires follows from their order alone, so no time is passed on.
pub(in crate::explain) fn wait_links(
    program: &Program<'_>,
    wave: &ListedWave<'_>,
) -> Vec<WaitLink> {
    let (mut in_flight, mut sums, mut links) = (InFlight::default(), Links::default(), Vec::new());
    for (index, (instruction, row)) in (0..).zip(wave.steps()) {
        let Some(row) = row.map(|row| row.index() as u32) else {
            in_flight.clear();
            continue;
        };
        match &program.ops[row as usize].role {
            Role::Access(access) => {
                in_flight.issue(access, Operation { index, row, issue: 0, kind: access.kind });
            }
            Role::Wait(limits) => {
                let cycles = instruction.duration.max(0) as u32;
                let wait = Waiting { index, row, attempt: 0, end: 0, cycles };
                in_flight.wait(limits, wait, &mut sums, Some(&mut links));
            }
            _ => {}
        }
    }
    links
}
