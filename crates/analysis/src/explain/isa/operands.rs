//! The words of an instruction, as LLVM prints them.

use std::ops::RangeInclusive;

pub(crate) fn mnemonic(text: &str) -> &str {
    text.split_whitespace().next().unwrap_or_default()
}

/// The operands and the modifiers.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '\t', ',']).filter(|word| !word.is_empty()).skip(1)
}

pub(crate) fn number(text: &str) -> Option<i64> {
    let text = text.trim();
    text.strip_prefix("0x").map_or_else(|| text.parse(), |hex| i64::from_str_radix(hex, 16)).ok()
}

/// The value of a modifier such as `offset:16`.
pub(crate) fn modifier(text: &str, name: &str) -> Option<i64> {
    words(text).find_map(|word| number(word.strip_prefix(name)?.strip_prefix(':')?))
}

/// The registers that a word names: `v` or `a` or `s`, and their numbers.
pub(crate) fn registers(word: &str) -> Option<(char, RangeInclusive<u32>)> {
    let bare = word.rsplit('(').next()?.trim_matches(['-', '|', ')']);
    let file = bare.chars().next().filter(|file| matches!(file, 'v' | 'a' | 's'))?;
    let numbers = bare[1..].split('.').next()?.trim_matches(['[', ']']);
    let (first, last) = numbers.split_once(':').unwrap_or((numbers, numbers));
    Some((file, first.parse().ok()?..=last.parse().ok()?))
}
