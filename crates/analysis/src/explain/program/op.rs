//! All that the pass needs of a row, so that it never looks at text.

use wavelens_decode::{Category, classify};

use crate::explain::code::{Code, Role};

/// Its size is a power of two, which makes the table cheaper to index.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(in crate::explain) struct Op {
    pub role: Role,
    pub category: Category,
    /// For how long it holds the matrix unit, where the trace does not tell.
    pub matrix_cycles: u16,
    /// For how much of that it holds the VALU too.
    pub held_valu_cycles: u8,
    pub zone: Zone,
    /// A wave that is in this zone only spends cycles on it: no loop, counter or barrier changes.
    pub quiet_zone: Zone,
}

impl Op {
    pub(super) fn of_row(code: &Code<'_>, row: usize, nest: Option<usize>) -> Op {
        let (one, zone) = (&code.machine[row], Zone::inside(nest));
        let role = Role::of(one);
        let category = classify(&code.listing.rows()[row].text, code.target.family.gfxip());
        let untraced = one.matrix.filter(|_| !*code.target.traces_execution);
        let (matrix_cycles, held_valu_cycles) =
            untraced.map_or((0, 0), |it| (one.cycles, it.valu_cycles));
        let is_quiet = matches!(role, Role::Plain | Role::Matrix | Role::Nop | Role::End);
        let quiet_zone = if is_quiet { zone } else { Zone::NOWHERE };
        Op { role, category, matrix_cycles, held_valu_cycles, zone, quiet_zone }
    }

    pub(super) fn unmatched(category: Category) -> Op {
        let (zone, quiet_zone) = (Zone::UNKNOWN, Zone::NOWHERE);
        Op { role: Role::Plain, category, matrix_cycles: 0, held_valu_cycles: 0, zone, quiet_zone }
    }

    pub(super) fn make_head_of_loop(&mut self) {
        self.zone.0 |= 1;
        self.quiet_zone = Zone::NOWHERE;
    }

    #[inline]
    pub(in crate::explain) fn is_matched(&self) -> bool {
        self.zone != Zone::UNKNOWN
    }
}

/// A row's innermost loop, and whether an iteration starts with the row. One comparison tells the
/// pass whether anything happens to a wave's loops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::explain) struct Zone(u32);

impl Zone {
    /// Code that was not matched, which leaves the loops as they are.
    pub(in crate::explain) const UNKNOWN: Zone = Zone(1);
    /// No wave is ever in it.
    const NOWHERE: Zone = Zone(u32::MAX);

    pub(in crate::explain) fn inside(nest: Option<usize>) -> Zone {
        Zone(nest.map_or(0, |nest| (nest as u32 + 1) << 1))
    }

    pub(in crate::explain) fn nest(self) -> Option<usize> {
        (self.0 as usize >> 1).checked_sub(1)
    }

    pub(in crate::explain) fn starts_iteration(self) -> bool {
        self.0 & 1 == 1
    }
}
