//! The words of an instruction, as a disassembler or a compiler prints them.

/// The first word.
pub fn mnemonic(text: &str) -> &str {
    text.split_ascii_whitespace().next().unwrap_or_default()
}

/// The operands and the modifiers.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    Words::of(text).skip(1).map(|word| word.text)
}

/// A decimal or hexadecimal integer.
pub fn number(text: &str) -> Option<i64> {
    let text = text.trim_ascii();
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    let hexadecimal = |digits| u64::from_str_radix(digits, 16);
    let size = digits.strip_prefix("0x").map_or_else(|| digits.parse(), hexadecimal).ok()?;
    Some((size as i64).wrapping_mul(sign))
}

/// The value of a modifier such as `offset:16`.
pub fn modifier(text: &str, name: &str) -> Option<i64> {
    words(text).find_map(|word| number(word.strip_prefix(name)?.strip_prefix(':')?))
}

/// The label that a branch leads to. A compiler writes a distance as `(.LBB0_3-.Lpost_getpc0)&7`.
pub fn first_label(expression: &str) -> &str {
    expression.trim_start_matches('(').split('-').next().unwrap_or_default()
}

/// `v3` of `-|v3|` or `sext(v3)`.
#[inline]
pub(crate) fn undecorated(word: &str) -> &str {
    match word.as_bytes() {
        [b'-' | b'|', ..] | [.., b')'] => {
            word.rsplit('(').next().unwrap_or(word).trim_matches(['-', '|', ')'])
        }
        _ => word,
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Word<'a> {
    pub text: &'a str,
    pub follows_comma: bool,
}

/// Splits at blanks and commas outside brackets, and stops at a comment that ends the line.
pub(crate) struct Words<'a>(&'a str);

impl<'a> Words<'a> {
    pub(crate) fn of(text: &'a str) -> Words<'a> {
        Words(text)
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = Word<'a>;

    #[inline]
    fn next(&mut self) -> Option<Word<'a>> {
        let bytes = self.0.as_bytes();
        let (mut start, mut follows_comma) = (0, false);
        while let b',' | ..=b' ' = *bytes.get(start)? {
            follows_comma |= bytes[start] == b',';
            start += 1;
        }
        let (mut end, mut depth) = (start, 0u32);
        while let Some(byte) = bytes.get(end) {
            match byte {
                b'[' | b'(' => depth += 1,
                b']' | b')' => depth = depth.saturating_sub(1),
                b',' | ..=b' ' if depth == 0 => break,
                b';' => break,
                b'/' if bytes.get(end + 1) == Some(&b'/') => break,
                _ => {}
            }
            end += 1;
        }
        let text = &self.0[start..end];
        self.0 = &self.0[end..];
        (!text.is_empty()).then_some(Word { text, follows_comma })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_hold_a_word_together_and_comments_end_the_text() {
        let all = |text| words(text).collect::<Vec<_>>();
        assert_eq!(
            all("\tv_x v[0:1],[v2, v3] op_sel:[0,1] ; v9"),
            ["v[0:1]", "[v2, v3]", "op_sel:[0,1]"]
        );
        assert_eq!(all("s_branch 5// 0010: BF82"), ["5"]);
        assert_eq!(modifier("ds_read_b32 v0, v1 offset:-0x10", "offset"), Some(-16));
    }
}
