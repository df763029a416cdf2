//! What a listing says by itself, with no trace: each row's part, and the control flow.

use wavelens_decode::{Category, classify};

use super::control_flow::ControlFlow;
use super::isa::{Role, matrix};
use crate::{Listing, Row};

/// What the text of a row means.
#[derive(Clone, Copy, Debug)]
pub(super) struct Meaning {
    pub role: Role,
    pub category: Category,
    /// For how long it holds the matrix unit, if the table of shapes tells.
    pub matrix_cycles: Option<u16>,
}

#[derive(Debug)]
pub(super) struct Code<'a> {
    pub listing: &'a Listing,
    pub gfxip: u32,
    /// By row.
    pub meanings: Vec<Meaning>,
    pub flow: ControlFlow,
}

impl<'a> Code<'a> {
    pub(super) fn new(listing: &'a Listing, gfxip: Option<u32>, gpu: Option<&str>) -> Code<'a> {
        let gfxip = gfxip.unwrap_or_else(|| gfxip_of_text(listing));
        let flow = ControlFlow::new(listing);
        let meaning = |(index, row): (usize, &Row)| {
            let role = match Role::of(&row.text, gfxip) {
                Role::Return if flow.successors[index][1].is_some() => Role::Plain,
                role => role,
            };
            let in_table = || matrix::table_cycles(&row.text, gpu);
            let matrix_cycles = (role == Role::Matrix).then(in_table).flatten();
            Meaning { role, category: classify(&row.text, gfxip), matrix_cycles }
        };
        let meanings = listing.rows().iter().enumerate().map(meaning).collect();
        Code { listing, gfxip, meanings, flow }
    }

    /// The cycles between two instructions of a wave that nothing holds up.
    pub(super) fn beat_cycles(&self) -> u64 {
        if self.gfxip == 9 { 4 } else { 1 }
    }

    /// gfx10 and gfx11 trace a barrier as the wave arrives, so its wait shows on what follows.
    pub(super) fn barrier_wait_follows(&self) -> bool {
        matches!(self.gfxip, 10 | 11)
    }
}

/// A stats file does not state its GPU, but the families spell their instructions differently.
fn gfxip_of_text(listing: &Listing) -> u32 {
    let has = |prefix| listing.rows().iter().any(|row| row.text.starts_with(prefix));
    [("s_wait_", 12), ("s_load_b", 11), ("s_delay_alu", 11), ("s_waitcnt_", 10), ("s_clause", 10)]
        .into_iter()
        .find_map(|(prefix, gfxip)| has(prefix).then_some(gfxip))
        .unwrap_or(9)
}
