//! The symbols of `.set`, and instructions spelt as a disassembler would.

use rustc_hash::FxHashMap;
use wavelens_machine::Operand;
use wavelens_machine::text::number;

const DEEPEST_NESTING: u32 = 32;
/// From the loosest to the tightest, as in GNU's and LLVM's assemblers.
const OPERATORS: [&[&str]; 3] = [&["+", "-"], &["|", "^", "&"], &["*", "/", "%", "<<", ">>"]];

#[derive(Debug, Default)]
pub(super) struct Symbols(FxHashMap<String, i64>);

pub(super) fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || "_.$@".contains(c)
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len()))
}

impl Symbols {
    /// One whose value cannot be worked out is an error only where an instruction needs it.
    pub(super) fn set(&mut self, name: &str, expression: &str) {
        match self.value(expression) {
            Some(value) => self.0.insert(name.trim().into(), value),
            None => self.0.remove(name.trim()),
        };
    }

    pub(super) fn value(&self, expression: &str) -> Option<i64> {
        let (value, rest) = self.operation(expression, 0, 0)?;
        rest.trim().is_empty().then_some(value)
    }

    /// In lower case but for names, with single blanks, and with expressions worked out.
    pub(super) fn respell(&self, instruction: &str) -> String {
        let (mnemonic, operands) = split_name(instruction);
        let mut all = mnemonic.to_ascii_lowercase();
        let is_shouted = all != mnemonic;
        let names_label = all.contains("branch") || all.starts_with("s_call");
        let (mut rest, mut parentheses, mut brackets) = (operands, 0, 0);
        while let Some(first) = rest.chars().next() {
            let ends_operand = |after: &str| match after.chars().next() {
                Some(':') => brackets > 0,
                next => next.is_none_or(|c| c.is_whitespace() || ",])|".contains(c)),
            };
            let starts_operand = !first.is_whitespace() && all.ends_with([' ', ',', '[', ':', '(']);
            let worked_out = (starts_operand && !names_label).then(|| self.operation(rest, 0, 0));
            let (name, after_name) = split_name(rest);
            if let Some((value, after)) = worked_out.flatten().filter(|it| ends_operand(it.1)) {
                let spelt = &rest[..rest.len() - after.len()];
                all += &if number(spelt) == Some(value) { spelt.into() } else { value.to_string() };
                rest = after;
            } else if !name.is_empty() {
                // Constants such as `VALU_DEP_1` and `TH_LOAD_NT` are in upper case.
                let is_placed = parentheses > 0 || all.ends_with(':');
                let is_constant = (is_placed || name.contains('_') && !is_shouted)
                    && Operand::parse(&name.to_ascii_lowercase()).is_none();
                let keeps =
                    names_label || is_constant || name.starts_with('.') || name.contains('@');
                all += &if keeps { name.into() } else { name.to_ascii_lowercase() };
                rest = after_name;
            } else {
                parentheses += i32::from(first == '(') - i32::from(first == ')');
                brackets += i32::from(first == '[') - i32::from(first == ']');
                if !first.is_whitespace() || !all.ends_with([' ', ':', '[']) || all.ends_with("::")
                {
                    all.push(if first.is_whitespace() { ' ' } else { first });
                }
                rest = &rest[first.len_utf8()..];
            }
        }
        all
    }

    /// The longest expression at the start of `text` with operators of `level` and tighter.
    fn operation<'a>(&self, text: &'a str, level: usize, depth: u32) -> Option<(i64, &'a str)> {
        let Some(operators) = OPERATORS.get(level) else { return self.term(text, depth) };
        let (mut value, mut rest) = self.operation(text, level + 1, depth)?;
        while let Some((operator, after)) =
            operators.iter().find_map(|it| Some((*it, rest.trim_start().strip_prefix(it)?)))
            && let Some((other, after)) = self.operation(after, level + 1, depth)
        {
            value = match operator {
                "+" => value.wrapping_add(other),
                "-" => value.wrapping_sub(other),
                "|" => value | other,
                "^" => value ^ other,
                "&" => value & other,
                "*" => value.wrapping_mul(other),
                "/" => value.checked_div(other)?,
                "%" => value.checked_rem(other)?,
                "<<" => value.checked_shl(other.try_into().ok()?)?,
                _ => value.checked_shr(other.try_into().ok()?)?,
            };
            rest = after;
        }
        Some((value, rest))
    }

    fn term<'a>(&self, text: &'a str, depth: u32) -> Option<(i64, &'a str)> {
        let text = Some(text.trim_start()).filter(|_| depth < DEEPEST_NESTING)?;
        if let Some(inner) = text.strip_prefix('(') {
            let (value, rest) = self.operation(inner, 0, depth + 1)?;
            return Some((value, rest.trim_start().strip_prefix(')')?));
        }
        if let Some(inner) = text.strip_prefix(['-', '~']) {
            let (value, rest) = self.term(inner, depth + 1)?;
            return Some((if text.starts_with('-') { value.wrapping_neg() } else { !value }, rest));
        }
        let (name, rest) = split_name(text);
        let value = match name.as_bytes() {
            [b'0', b'b', _, ..] => i64::from_str_radix(&name[2..], 2).ok(),
            [b'0', b'X', ..] => number(&name.to_ascii_lowercase()),
            [b'0'..=b'9', ..] => number(name),
            _ => self.0.get(name).copied(),
        };
        Some((value?, rest))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn instructions_are_spelt_as_a_disassembler_would() {
        let mut symbols = Symbols::default();
        symbols.set("Acc", "4");
        symbols.set("Step", "(Acc + 4) * 2 | 1");
        for (typed, spelt) in [
            ("V_ADD_F32\tV[Acc+1],  -|V2|, 1.0", "v_add_f32 v[5], -|v2|, 1.0"),
            (
                "ds_read_b64 v[Acc : Acc + 1], v0 OFFSET: Step*2",
                "ds_read_b64 v[4 :5], v0 offset:34",
            ),
            ("S_WAITCNT VMCNT(Acc - 1) & LGKMCNT(0)", "s_waitcnt vmcnt(3) & lgkmcnt(0)"),
            ("s_mov_b32 s0, 0X10", "s_mov_b32 s0, 16"),
            ("S_BRANCH Step", "s_branch Step"),
        ] {
            assert_eq!(symbols.respell(typed), spelt);
        }
        for same in [
            "s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)",
            "s_add_u32 s0, s0, _Z1fPf@rel32@lo+4",
            "v_dual_mov_b32 v0, 0x10 :: v_dual_mov_b32 v1, -1",
            "global_load_b32 v0, v1, s[0:1] th:TH_LOAD_NT",
            "s_set_gpr_idx_on s40, gpr_idx(DST)",
            "s_version UC_VERSION_GFX12|UC_VERSION_W32_BIT",
            "s_mov_b32 s0, 1/0",
        ] {
            assert_eq!(symbols.respell(same), same);
        }
    }
}
