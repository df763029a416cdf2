//! A listing reduced to what the pass needs of each row, so that it never looks at text.

use wavelens_decode::{Category, classify};

use super::control_flow::ControlFlow;
use super::isa::{Role, matrix};
use super::pass::calibrate;
use crate::{Dispatch, Listing};

/// After the rows come this many slots, one for each category of unmatched instruction.
const CATEGORIES: u8 = 16;

/// Its size is a power of two, which makes the table cheaper to index.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(super) struct Op {
    pub role: Role,
    pub category: Category,
    /// For how long it holds the matrix unit, where the trace does not tell.
    pub matrix_cycles: u16,
    pub zone: Zone,
    /// A wave that is in this zone only spends cycles on it: no loop, counter or barrier changes.
    pub quiet_zone: Zone,
}

impl Op {
    #[inline]
    pub(super) fn is_matched(&self) -> bool {
        self.zone != Zone::UNKNOWN
    }
}

/// A row's innermost loop, and whether an iteration starts with the row. One comparison tells the
/// pass whether anything happens to a wave's loops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Zone(u32);

impl Zone {
    /// Code that was not matched, which leaves the loops as they are.
    pub(super) const UNKNOWN: Zone = Zone(1);
    /// No wave is ever in it.
    const NOWHERE: Zone = Zone(u32::MAX);

    pub(super) fn inside(nest: Option<usize>) -> Zone {
        Zone(nest.map_or(0, |nest| (nest as u32 + 1) << 1))
    }

    pub(super) fn nest(self) -> Option<usize> {
        (self.0 as usize >> 1).checked_sub(1)
    }

    pub(super) fn starts_iteration(self) -> bool {
        self.0 & 1 == 1
    }
}

#[derive(Debug)]
pub(super) struct Program<'a> {
    pub listing: &'a Listing,
    pub gfxip: u32,
    /// By slot: the rows of the listing, then the categories.
    pub ops: Vec<Op>,
    pub flow: ControlFlow,
    /// For each loop, its first row that leaves a token.
    pub heads: Vec<Option<usize>>,
    /// The matrix instructions that are not in the table.
    pub calibrated: Vec<usize>,
}

impl<'a> Program<'a> {
    pub(super) fn new(dispatch: &'a Dispatch) -> Program<'a> {
        let profile = dispatch.profile();
        let listing = &*profile.listing;
        let gfxip = dispatch.gfxip().unwrap_or_else(|| gfxip_of_text(listing));
        let (flow, costs) = (ControlFlow::new(listing), profile.row_costs(&profile.kernels));
        let of_row = |(index, row): (usize, &crate::Row)| {
            let role = match Role::of(&row.text, gfxip) {
                Role::Return if flow.successors[index][1].is_some() => Role::Plain,
                role => role,
            };
            let in_table = || matrix::table_cycles(&row.text, dispatch.gpu());
            let zone = Zone::inside(flow.nest_of[index]);
            let is_quiet = matches!(role, Role::Plain | Role::Matrix | Role::Nop | Role::End);
            Op {
                role,
                category: classify(&row.text, gfxip),
                matrix_cycles: (role == Role::Matrix).then(in_table).flatten().unwrap_or(0),
                zone,
                quiet_zone: if is_quiet { zone } else { Zone::NOWHERE },
            }
        };
        let unmatched = (0..CATEGORIES).map(|number| Op {
            role: Role::Plain,
            category: Category::from_number(number).unwrap_or(Category::None),
            matrix_cycles: 0,
            zone: Zone::UNKNOWN,
            quiet_zone: Zone::NOWHERE,
        });
        let mut ops: Vec<_> =
            listing.rows().iter().enumerate().map(of_row).chain(unmatched).collect();

        let head = |(index, nest): (usize, &super::control_flow::Nest)| {
            let own =
                (nest.header..costs.len()).take_while(|row| flow.nest_of[*row] == Some(index));
            own.into_iter().find(|row| costs[*row].hits > 0)
        };
        let heads: Vec<_> = flow.nests.iter().enumerate().map(head).collect();
        for row in heads.iter().flatten() {
            ops[*row].zone.0 |= 1;
            ops[*row].quiet_zone = Zone::NOWHERE;
        }

        let lacks_cycles = |row: &usize| {
            let Op { role, matrix_cycles, .. } = ops[*row];
            gfxip == 9 && role == Role::Matrix && matrix_cycles == 0 && costs[*row].hits > 0
        };
        let calibrated = (0..costs.len()).filter(lacks_cycles).collect();
        let mut program = Program { listing, gfxip, ops, flow, heads, calibrated };
        for (row, cycles) in calibrate::matrix_cycles(dispatch, &program) {
            program.ops[row].matrix_cycles = cycles;
        }
        program
    }

    pub(super) fn unmatched_slot(&self, category: Category) -> usize {
        self.listing.rows().len() + category as usize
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
