//! The operands and the modifiers of one instruction.

use smallvec::SmallVec;

use super::Traits;
use crate::register::Operand;
use crate::text::{Words, number, undecorated};

/// What follows a mnemonic.
#[derive(Default)]
pub(super) struct Operands<'a> {
    /// Each register operand, after its place among all operands.
    pub registers: SmallVec<[(u8, Operand); 8]>,
    pub count: u8,
    pub modifiers: SmallVec<[&'a str; 6]>,
    pub last_constant: Option<i64>,
    pub has_literal: bool,
    /// One of 64 bits, where the instruction can have such.
    pub has_wide_literal: bool,
    /// Whether a register is negated or the like.
    pub is_decorated: bool,
    /// The entries of a list such as `[v1, v5]`.
    pub listed_registers: u8,
    /// A word such as `r3`, which looks like a register and is none.
    pub has_stray_name: bool,
    writes_half: bool,
    pub is_unreadable: bool,
}

impl<'a> Operands<'a> {
    pub(super) fn of(text: &'a str) -> Operands<'a> {
        let mut all = Operands::default();
        for word in Words::of(text) {
            // gfx1250 names a register above v255 in a comment after its low bits.
            if let Some(comment) = word.text.strip_prefix("/*") {
                let real = comment.split('*').next().and_then(Operand::parse);
                all.registers
                    .last_mut()
                    .zip(real)
                    .into_iter()
                    .for_each(|(last, real)| last.1 = real);
            } else if word.follows_comma || all.count == 0 {
                all.add(word.text);
                all.count = all.count.saturating_add(1);
            } else if let Some(register) = Operand::parse(word.text).filter(|_| word.text != "a16")
            {
                // `a16` without a comma is a modifier of images.
                all.registers.push((all.count, register));
            } else {
                all.modifiers.push(word.text);
            }
        }
        all
    }

    fn add(&mut self, word: &str) {
        let bare = undecorated(word);
        if let Some(register) = Operand::parse(bare) {
            self.is_decorated |= bare.len() < word.len();
            self.writes_half |= self.count == 0 && bare.ends_with(['l', 'h']) && bare.contains('.');
            self.registers.push((self.count, register));
        } else if let Some(list) = word.strip_prefix('[') {
            let registers = Words::of(list.strip_suffix(']').unwrap_or(list));
            let (place, before) = (self.count, self.registers.len());
            self.registers
                .extend(registers.filter_map(|one| Some((place, Operand::parse(one.text)?))));
            self.listed_registers = (self.registers.len() - before).min(16) as u8;
        } else if let Some(constant) = number(word).or_else(|| number(bare)) {
            self.last_constant = Some(constant);
            self.has_literal |= !(-16..=64).contains(&constant) && !is_inline_bits(constant);
            self.has_wide_literal |= u32::try_from(constant).is_err()
                && !(-16..0).contains(&constant)
                || word.starts_with("lit64");
        } else if let Ok(constant) = bare.parse::<f32>() {
            self.has_literal |= constant != 0.0 && !is_inline_bits(constant.to_bits().into());
        } else {
            let is_numbered = |rest: &str| rest.bytes().all(|byte| byte.is_ascii_digit());
            let rest = bare.strip_prefix(['v', 's', 'a']);
            self.is_unreadable |=
                rest.is_some_and(|rest| rest.starts_with('[') || is_numbered(rest));
            let name = bare.trim_end_matches(|c: char| c.is_ascii_digit() || "[:]".contains(c));
            self.has_stray_name |= (1..bare.len().min(3)).contains(&name.len())
                && name.bytes().all(|byte| byte.is_ascii_alphabetic());
            // An address, or the distance between two labels.
            self.has_literal |= word.contains('@') || word.contains(".L");
            self.has_wide_literal |=
                word.contains("64") && word.contains('@') || word.contains(".L");
        }
    }

    pub(super) fn has(&self, flag: &str) -> bool {
        self.modifiers.contains(&flag)
    }

    pub(super) fn value(&self, name: &str) -> Option<&'a str> {
        self.modifiers.iter().find_map(|word| word.strip_prefix(name)?.strip_prefix(':'))
    }

    /// Whether a VALU instruction leaves some lanes or bits of its destination as they were.
    pub(super) fn keeps_part(&self, traits: Traits) -> bool {
        let masks = |name| self.value(name).and_then(number).is_some_and(|mask| mask != 15);
        let may_lack_source = || {
            let shifts = ["row_sh", "wave_sh", "row_bcast"];
            let shifts = self.modifiers.iter().any(|word| super::starts_with_any(word, &shifts));
            shifts && self.value("row_share").is_none() && self.value("bound_ctrl").is_none()
        };
        let selects_high_half = |list: &str| {
            list.ends_with("1]") && list.matches(',').count() + 1 == usize::from(self.count)
        };
        self.writes_half
            || masks("row_mask")
            || masks("bank_mask")
            || may_lack_source()
            || self.value("dst_unused") == Some("UNUSED_PRESERVE")
                && self.value("dst_sel") != Some("DWORD")
            || !traits.contains(Traits::PACKED)
                && self.value("op_sel").is_some_and(selects_high_half)
    }
}

/// Hand-written code may spell an inline constant by its bits.
fn is_inline_bits(constant: i64) -> bool {
    let as_float = f32::from_bits(constant as u32).abs();
    (-16..0).contains(&(constant as i32)) || [0.5, 1.0, 2.0, 4.0, 0.159_154_94].contains(&as_float)
}
