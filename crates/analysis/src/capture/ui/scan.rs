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

    /// Skips from the opening bracket of an array that holds no strings to its end.
    pub(super) fn skip_array(&mut self) -> Option<()> {
        let mut depth = 1isize;
        let end = self.rest.iter().position(|byte| {
            depth += isize::from(*byte == b'[') - isize::from(*byte == b']');
            depth == 0
        })?;
        self.rest = &self.rest[end + 1..];
        Some(())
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
        }
    }
}
