//! The encodings of a part. Browsers unpack gzip themselves.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

/// A name, and compressed bytes.
pub(super) type Part = (String, Vec<u8>);

fn compress(name: &str, bytes: &[u8]) -> Part {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(3));
    let packed = encoder.write_all(bytes).and_then(|()| encoder.finish());
    (name.to_owned(), packed.expect("a vector takes any bytes"))
}

pub(super) fn json(name: &str, value: &impl Serialize) -> Part {
    compress(name, &serde_json::to_vec(value).expect("the page's types have no maps"))
}

/// A stream of LEB128 numbers.
#[derive(Debug, Default)]
pub(super) struct Numbers(Vec<u8>);

impl Numbers {
    #[inline]
    pub(super) fn unsigned(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.0.push(value as u8);
    }

    /// Zigzag.
    #[inline]
    pub(super) fn signed(&mut self, value: i64) {
        self.unsigned(((value << 1) ^ (value >> 63)) as u64);
    }

    pub(super) fn append(&mut self, other: &Numbers) {
        self.0.extend(&other.0);
    }

    pub(super) fn len_bytes(&self) -> usize {
        self.0.len()
    }

    pub(super) fn into_part(self, name: &str) -> Part {
        compress(name, &self.0)
    }
}
