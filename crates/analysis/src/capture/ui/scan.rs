//! A scanner for the long arrays of integers in wave files. They are nearly all of a folder's
//! bytes, and a general JSON parser reads them at less than half the speed.

/// The text that is still to be read.
pub(super) struct Scanner<'a> {
    pub(super) rest: &'a [u8],
}

impl Scanner<'_> {
    /// Skips white space, and then `byte` if that comes next.
    #[inline(always)]
    pub(super) fn take(&mut self, byte: u8) -> bool {
        while let [first, rest @ ..] = self.rest {
            if *first != byte && !first.is_ascii_whitespace() {
                break;
            }
            self.rest = rest;
            if *first == byte {
                return true;
            }
        }
        false
    }

    /// Reads on from the opening bracket of an array of rows, each of `N` integers or more.
    #[inline]
    pub(super) fn rows<const N: usize>(&mut self, mut each: impl FnMut([i64; N])) -> Option<()> {
        if self.take(b']') {
            return Some(());
        }
        loop {
            while let Some((row, length)) = self.rest.first_chunk().and_then(compact_row) {
                each(row);
                self.rest = &self.rest[length..];
            }
            let mut row = [0; N];
            for (index, cell) in row.iter_mut().enumerate() {
                self.take(if index == 0 { b'[' } else { b',' }).then_some(())?;
                *cell = self.integer()?;
            }
            while !self.take(b']') {
                self.take(b',').then_some(())?;
                self.integer()?;
            }
            each(row);
            if !self.take(b',') {
                return self.take(b']').then_some(());
            }
        }
    }

    /// Skips from the opening bracket of an array of arrays of integers to its end. It has to hold
    /// nothing but their letters, with brackets that balance.
    pub(super) fn skip_array(&mut self) -> Option<()> {
        let array = self.rest[..memchr::memchr2(b'"', b'}', self.rest)?].trim_ascii_end();
        let array = array.strip_suffix(b",").unwrap_or(array);
        let (mut depth, mut is_clean) = (1, true);
        // Counts in bytes, and no branch, let the compiler use vectors.
        for chunk in array.chunks(224) {
            let (mut opened, mut closed, mut others) = (0u8, 0u8, 0u8);
            for &byte in chunk {
                let is_blank = (byte == b' ') | (byte.wrapping_sub(b'\t') < 5);
                let is_number = (byte.wrapping_sub(b'0') < 10) | (byte.wrapping_sub(b',') < 2);
                opened = opened.wrapping_add(u8::from(byte == b'['));
                closed = closed.wrapping_add(u8::from(byte == b']'));
                others |= u8::from(!(is_blank | is_number | (byte == b'[') | (byte == b']')));
            }
            depth += isize::from(opened) - isize::from(closed);
            is_clean &= others == 0;
        }
        self.rest = &self.rest[array.len()..];
        (is_clean && depth == 0).then_some(())
    }

    #[inline(always)]
    fn integer(&mut self) -> Option<i64> {
        /// More digits could overflow.
        const MAX_DIGITS: usize = 18;
        let is_negative = !self.rest.first()?.is_ascii_digit() && self.take(b'-');
        let (length, mut value) = (self.rest.len(), 0i64);
        while let [digit @ b'0'..=b'9', rest @ ..] = self.rest {
            value = value.wrapping_mul(10).wrapping_add(i64::from(digit - b'0'));
            self.rest = rest;
        }
        (1..=MAX_DIGITS)
            .contains(&(length - self.rest.len()))
            .then(|| if is_negative { -value } else { value })
    }
}

/// Holds any row that [`compact_row`] reads, wherever its last word begins.
const WINDOW: usize = 128 + 8;

/// Reads a row and the comma after it as rocprofv3 writes them, and gives their length. Numbers
/// differ in length at random, so a loop over their digits would mispredict on most.
#[inline(always)]
fn compact_row<const N: usize>(text: &[u8; WINDOW]) -> Option<([i64; N], usize)> {
    let word =
        |at: usize| u64::from_le_bytes(*text[at % 128..].first_chunk().expect("it has room"));
    let (mut row, mut at, mut is_right) = ([0; N], 1, text[0] == b'[');
    for (index, cell) in row.iter_mut().enumerate() {
        let (mut value, mut digits) = leading_digits(word(at));
        is_right &= digits > 0;
        if digits == 8 {
            let (low, more) = leading_digits(word(at + 8));
            const POWERS: [u64; 9] =
                [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
            (value, digits) = (value * POWERS[more] + if more > 0 { low } else { 0 }, 8 + more);
        }
        at += digits + 1;
        is_right &= text[(at - 1) % 128] == if index + 1 == N { b']' } else { b',' };
        *cell = value as i64;
    }
    const { assert!(17 * N + 2 < 128) };
    (is_right && text[at % 128] == b',').then_some((row, at + 1))
}

/// The number that the eight letters of `word` begin with, if they do, and its length.
#[inline(always)]
fn leading_digits(word: u64) -> (u64, usize) {
    const EACH: u64 = u64::MAX / 255;
    let digits = word ^ (EACH * b'0' as u64);
    let others = (digits.wrapping_add(EACH * (0x80 - 10)) | digits) & (EACH * 0x80);
    let length = others.trailing_zeros() / 8;
    // Neighbours are joined to pairs, then to fours, then to all eight.
    let digits = digits.wrapping_shl(64 - 8 * length);
    let pairs = (digits.wrapping_mul(1 + (10 << 8)) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(1 + (100 << 16)) >> 16) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(1 + (10_000 << 32)) >> 32, length as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(after_bracket: &str) -> Option<Vec<[i64; 2]>> {
        let mut rows = Vec::new();
        Scanner { rest: after_bracket.as_bytes() }.rows(|row| rows.push(row)).map(|()| rows)
    }

    #[test]
    fn any_layout_is_read_and_extra_cells_are_skipped() {
        assert_eq!(pairs("[1,-2],\r\n\t[ 30 , 4, 5 ]\n]"), Some(vec![[1, -2], [30, 4]]));
        assert_eq!(pairs(" ]"), Some(vec![]));
    }

    #[test]
    fn compact_rows_of_any_length_read_as_a_json_parser_reads_them() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut number = || {
            random.i64(0..10i64.pow(18)) / 10i64.pow(random.u32(..18))
                * [1, 1, 1, -1][random.usize(..4)]
        };
        let rows: Vec<_> = (0..2000).map(|_| [number(), number()]).collect();
        assert_eq!(pairs(&serde_json::to_string(&rows).unwrap()[1..]), Some(rows));
    }

    #[test]
    fn a_skipped_array_is_still_checked() {
        let skipped = |text: &'static str| {
            let mut scanner = Scanner { rest: text.as_bytes() };
            scanner.skip_array().map(|()| scanner.rest)
        };
        assert_eq!(skipped("[1,[-2]],\n [3]] , \"a"), Some(&b", \"a"[..]));
        assert_eq!([skipped("[1,2]}"), skipped("[1,\0]]}"), skipped("[1,2]]")], [None; 3]);
    }

    #[test]
    fn anything_but_rows_of_integers_is_refused() {
        for text in [
            "[1]]",
            "[1,2",
            "[1,2],]",
            "[1,2.5]]",
            "[1,]]",
            "[[1,2]]]",
            "[1,99999999999999999999]]",
        ] {
            assert_eq!(pairs(text), None, "{text}");
            assert_eq!(pairs(&format!("{text}{:200}", "")), None, "{text}");
        }
    }
}
