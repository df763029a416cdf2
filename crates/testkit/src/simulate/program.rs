//! A listing reduced to what the simulation needs of each line.

use wavelens_decode::{Category, Family, Pc, branch_target, classify};

use crate::listing::Listing;

/// The units that an instruction can find busy.
pub(super) const PIPES: usize = 5;
/// Vector memory, then LDS and scalar memory together.
pub(super) const COUNTERS: usize = 2;

#[derive(Clone, Copy)]
pub(super) enum Work {
    /// Leaves no token.
    Silent,
    /// Holds `pipe` for `busy_cycles`, and raises a counter for a latency if it accesses memory.
    Issue {
        category: Category,
        pipe: usize,
        busy_cycles: i64,
        access: Option<(usize, i64)>,
    },
    /// Lasts until each counter is at most its limit.
    Wait {
        limits: [usize; COUNTERS],
    },
    Barrier,
    Branch {
        target: usize,
        always: bool,
    },
    End,
}

pub(super) fn compile(listing: &Listing, family: Family) -> Vec<Work> {
    let pcs: Vec<Pc> = listing.0.keys().copied().collect();
    let work = |(&pc, (text, _)): (&Pc, &(String, u64))| {
        if let Some(target) = branch_target(pc, text) {
            let target = pcs.binary_search(&target).expect("a branch within the listing");
            return Work::Branch { target, always: text.starts_with("s_branch") };
        }
        match classify(text, family.gfxip()) {
            Category::None => Work::Silent,
            Category::Immed if text.starts_with("s_endpgm") => Work::End,
            Category::Immed if text == "s_barrier" || text.starts_with("s_barrier_wait") => {
                Work::Barrier
            }
            Category::Immed => Work::Wait { limits: wait_limits(text) },
            category => issue(category, text, family),
        }
    };
    listing.0.iter().map(work).collect()
}

fn issue(category: Category, text: &str, family: Family) -> Work {
    let is_wide = text.contains("x4") || text.contains("b128");
    let (pipe, busy_cycles, access) = match category {
        Category::Valu if text.starts_with("v_mfma") && text.contains("32x32") => (1, 32, None),
        Category::Valu if text.starts_with("v_mfma") || text.starts_with("v_wmma") => (1, 16, None),
        Category::Valu => (0, if family == Family::Gfx9 { 4 } else { 1 }, None),
        Category::Vmem | Category::Flat => (2, if is_wide { 32 } else { 16 }, Some((0, 600))),
        Category::Lds => (3, if is_wide { 16 } else { 8 }, Some((1, 64))),
        Category::Smem => (4, 4, Some((1, 160))),
        _ => (4, 1, None),
    };
    let is_flat = family == Family::Gfx9 && text.starts_with("global_");
    Work::Issue {
        category: if is_flat { Category::Flat } else { category },
        pipe,
        busy_cycles,
        access,
    }
}

fn wait_limits(text: &str) -> [usize; COUNTERS] {
    let limit = |name: &str| {
        let rest = text.split_once(name)?.1;
        let hexadecimal = rest.strip_prefix(" 0x").map(|digits| usize::from_str_radix(digits, 16));
        let decimal = || Some(rest.strip_prefix('(')?.split(')').next()?.parse());
        hexadecimal.or_else(decimal)?.ok()
    };
    let least = |names: &[&str]| names.iter().filter_map(|name| limit(name)).min();
    [least(&["vmcnt", "loadcnt"]), least(&["lgkmcnt", "dscnt", "_kmcnt"])]
        .map(|limit| limit.unwrap_or(usize::MAX))
}
