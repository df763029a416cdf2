//! Tells from its first eight bytes what a trace is.

use std::fmt;

use crate::tokens::{self, Field, Kind};

/// The GPUs that share a trace format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Family {
    /// MI200, MI300 and MI350.
    Gfx9,
    /// RDNA 1 and 2.
    Gfx10,
    /// RDNA 3 and 3.5.
    Gfx11,
    /// RDNA 4.
    Gfx12,
    /// gfx1250.
    Mi400,
}

impl Family {
    /// Every family, oldest first.
    pub const ALL: &[Family] =
        &[Family::Gfx9, Family::Gfx10, Family::Gfx11, Family::Gfx12, Family::Mi400];

    /// The major version of the instruction set: 9 to 12.
    pub const fn gfxip(self) -> u32 {
        match self {
            Family::Gfx9 => 9,
            Family::Gfx10 => 10,
            Family::Gfx11 => 11,
            Family::Gfx12 | Family::Mi400 => 12,
        }
    }

    /// The family of an RDNA trace version.
    pub(crate) const fn of_version(version: u64) -> Option<Family> {
        match version {
            1 | 2 => Some(Family::Gfx10),
            3 => Some(Family::Gfx11),
            4 => Some(Family::Gfx12),
            5 => Some(Family::Mi400),
            _ => None,
        }
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["gfx9", "gfx10", "gfx11", "gfx12", "MI400"][*self as usize])
    }
}

/// What a trace says of itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Header {
    /// Its format.
    pub family: Family,
    /// The compute unit whose instructions it holds, numbered as in [`Place`](crate::Place).
    pub traced_cu: u8,
    /// One bit for each SIMD of that unit whose instructions it holds.
    pub traced_simds: u8,
    pub(crate) version: u8,
    pub(crate) double_buffered: bool,
}

impl Header {
    /// The length of a header in every family.
    pub const BYTES: usize = 8;

    /// Reads the header at the front of `trace`.
    pub fn read(trace: &[u8]) -> Result<Header, Error> {
        let bytes = trace.first_chunk().ok_or(Error::TooShort { bytes: trace.len() })?;
        let word = u64::from_le_bytes(*bytes);

        let gfx9 = |field| tokens::gfx9::HEADER.field(field).of(word) as u8;
        if matches!(word & 0x1fff, 0 | 0x11) && matches!(gfx9(Field::Version), 4..=6) {
            return Ok(Header {
                family: Family::Gfx9,
                traced_cu: gfx9(Field::Cu),
                traced_simds: gfx9(Field::Mask),
                version: gfx9(Field::Version),
                double_buffered: gfx9(Field::DoubleBuffer) == 1,
            });
        }

        // Every later family starts its header alike.
        let common = tokens::format(Family::Gfx10).layout_at(word);
        if common.kind != Kind::Header {
            return Err(Error::NotATrace { header: word });
        }
        let version = common.field(Field::Version).of(word);
        let family =
            Family::of_version(version).ok_or(Error::UnknownVersion { version: version as u8 })?;
        let get = |field| tokens::format(family).layout_at(word).field(field).of(word) as u8;
        Ok(Header {
            family,
            traced_cu: get(Field::Sa) << 7 | get(Field::Cu),
            traced_simds: 1 << get(Field::Simd),
            version: version as u8,
            double_buffered: get(Field::DoubleBuffer) == 1,
        })
    }
}

/// Why a buffer cannot be decoded at all. Damage after a good header is a
/// [`Warning`](crate::Warning) instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// It is shorter than a header, or is a gfx9 header with nothing after it.
    TooShort {
        /// Its length.
        bytes: usize,
    },
    /// It does not start with a trace header.
    NotATrace {
        /// Its first eight bytes, as a little-endian number.
        header: u64,
    },
    /// It comes from a GPU that this decoder does not know.
    UnknownVersion {
        /// The trace version in its header.
        version: u8,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::TooShort { bytes } => write!(f, "{bytes} bytes are too few for a thread trace"),
            Error::NotATrace { header } => {
                write!(f, "not a thread trace: {header:#018x} is no known header")
            }
            Error::UnknownVersion { version } => write!(
                f,
                "trace version {version} is unknown; gfx9 and versions 1 to 5 (gfx10 to MI400) are supported"
            ),
        }
    }
}

impl std::error::Error for Error {}
