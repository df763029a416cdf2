//! All that the stitcher keeps of one line of code. Its text is read once, here.

use super::Rules;
use super::classify::{Class, branch_target};
use super::fix_up::FixUp;
use crate::{Category, Line, Pc};

/// A set of categories.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Categories(u16);

impl Categories {
    pub const NONE: Categories = Categories(0);

    const fn with(self, category: Category) -> Categories {
        Categories(self.0 | 1 << category as u8)
    }

    /// The lowest number among them.
    pub fn first(self) -> Option<u8> {
        (self.0 != 0).then(|| self.0.trailing_zeros() as u8)
    }

    #[inline]
    pub fn contains(self, category_number: u8) -> bool {
        u32::from(self.0).wrapping_shr(category_number.into()) & 1 == 1
    }
}

/// A rule that applies to a line beyond those of its class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Plain,
    /// `s_endpgm`. What follows it is never asked for.
    EndProgram,
    /// Writes the pc, so what follows it may not be code.
    ComputedJump,
    /// `s_waitcnt`, which can use up the credit of a skipped instruction.
    WaitCount,
    FixUp(FixUp),
    /// `s_barrier` on gfx9 with 0.2's timing: a message, then a wait.
    SplitBarrier,
    /// `s_barrier_wait` on gfx12, which may leave no token.
    BarrierWait,
    /// An unknown mnemonic or an undecodable word, as opposed to a comment, label or export.
    Opaque,
}

/// What earlier waves showed of an `s_barrier_wait`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Mark {
    Unseen,
    Matched,
    Silent,
}

/// An index into the program's nodes, found when first needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Link {
    Unasked,
    Missing,
    To(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub pc: Pc,
    pub class: Class,
    pub role: Role,
    pub mark: Mark,
    /// The categories that match it outright.
    pub accepts: Categories,
    /// Whether the walk ends here when the trace disagrees, in place of passing over the line.
    pub must_show: bool,
    /// The address of its successor, then that of its target if it is a branch.
    pub exits: [u64; 2],
    pub links: [Link; 2],
    /// Where the straight run through it stands in the program's runs, once one is built.
    pub run: Option<u32>,
}

impl Node {
    /// `None` for a branch whose target cannot be read, which counts as a missing line.
    pub fn new(pc: Pc, Line { text, size }: Line<'_>, rules: Rules) -> Option<Node> {
        let class = Class::of(text, rules.family.gfxip());
        let role = role_of(text, class, rules);
        let target = if class == Class::Branch { branch_target(pc, text)? } else { pc };
        let is_load = class.category() != Some(Category::Valu) && text.contains("_load_");
        let successor = if role == Role::EndProgram { Link::Missing } else { Link::Unasked };
        Some(Node {
            pc,
            class,
            role,
            mark: Mark::Unseen,
            accepts: accepted_by(class, text),
            must_show: (role == Role::WaitCount || is_load) && !text.contains("scratch_"),
            exits: [pc.offset(size.max(4)).address, target.address],
            links: [successor, Link::Unasked],
            run: None,
        })
    }

    #[inline]
    pub fn is_passed_over(&self) -> bool {
        matches!(self.class, Class::Skip | Class::Unknown)
    }

    /// Whether RDNA hardware reports it as an immediate when it has nothing to do.
    pub fn can_be_skipped(&self) -> bool {
        use Category::*;
        matches!(self.class, Class::Traced(Valu | Vmem | Flat | Smem))
            || self.accepts.contains(Lds as u8)
    }
}

fn accepted_by(class: Class, text: &str) -> Categories {
    let own = class.category().map_or(Categories::NONE, |own| Categories::NONE.with(own));
    match class {
        Class::Branch => own.with(Category::Jump).with(Category::Next),
        Class::Traced(Category::Immed) => own.with(Category::Message),
        Class::Traced(Category::Vmem) => own.with(Category::Flat),
        // MI400 has one token for the vector prefetches.
        Class::Traced(Category::Flat) if text.starts_with("flat_prefetch") => {
            own.with(Category::Vmem)
        }
        Class::Traced(Category::Bvh) if text.starts_with("ds_") => own.with(Category::Lds),
        _ => own,
    }
}

fn role_of(text: &str, class: Class, rules: Rules) -> Role {
    use crate::Family::{Gfx9, Gfx12, Mi400};
    const JUMPS: [&str; 6] = ["s_setpc", "s_swappc", "s_set_pc", "s_swap_pc", "s_call", "s_rfe"];
    let starts = |prefix: &str| text.starts_with(prefix);
    match (class.category(), rules.family) {
        (Some(Category::Valu), Gfx9) if text.contains("v_mfma_scale_") => {
            Role::FixUp(FixUp::ScaledMatrix)
        }
        (Some(Category::Valu), Mi400) if starts("v_mov_b64") => Role::FixUp(FixUp::WideMove),
        (Some(Category::Immed), _) if starts("s_waitcnt") => Role::WaitCount,
        (Some(Category::Immed), _) if starts("s_endpgm") => Role::EndProgram,
        (Some(Category::Immed), Gfx9) if rules.later_timing && starts("s_barrier") => {
            Role::SplitBarrier
        }
        (Some(Category::Immed), Gfx12) if starts("s_barrier_wait") => Role::BarrierWait,
        (Some(Category::Salu), _) if JUMPS.into_iter().any(starts) => Role::ComputedJump,
        _ if class == Class::Unknown && !leaves_no_token(text) => Role::Opaque,
        _ => Role::Plain,
    }
}

fn leaves_no_token(text: &str) -> bool {
    let word = text.split_whitespace().next().unwrap_or_default();
    matches!(word, "" | "exp" | "export") || word.starts_with([';', '/']) || word.ends_with(':')
}
