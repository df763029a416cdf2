//! Rows of integers, as the JSON parser reads them.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, IgnoredAny, SeqAccess, Visitor};

/// The first `N` integers of a row that has at least `MIN`; the others are 0. Later versions
/// append to rows, so any beyond `N` are skipped.
#[derive(Clone, Copy, Debug)]
pub(super) struct Numbers<const MIN: usize, const N: usize = MIN>(pub(super) [i64; N]);

impl<'de, const MIN: usize, const N: usize> Deserialize<'de> for Numbers<MIN, N> {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Numbers([0; N]))
    }
}

impl<'de, const MIN: usize, const N: usize> Visitor<'de> for Numbers<MIN, N> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a row of at least {MIN} integers")
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'de>>(mut self, mut row: A) -> Result<Self, A::Error> {
        for index in 0..N {
            match row.next_element()? {
                Some(Integer(value)) => self.0[index] = value,
                None if index < MIN => return Err(de::Error::invalid_length(index, &self)),
                None => return Ok(self),
            }
        }
        while row.next_element::<IgnoredAny>()?.is_some() {}
        Ok(self)
    }
}

/// The bits of a signed or an unsigned 64-bit number.
struct Integer(i64);

impl<'de> Deserialize<'de> for Integer {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_i64(Integer(0))
    }
}

impl Visitor<'_> for Integer {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an integer")
    }

    fn visit_i64<E>(self, value: i64) -> Result<Self, E> {
        Ok(Integer(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Self, E> {
        Ok(Integer(value as i64))
    }
}

/// rocprofv3 writes `null` for an empty list or map.
pub(super) fn or_empty<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Default,
{
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}
