//! The URIs by which ROCm's loader says where a code object came from.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use percent_encoding::percent_decode_str;

use crate::error::{Error, ErrorKind, Result};
use crate::read;

/// A parsed code-object URI. Parsing touches no file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Uri {
    /// `file://PATH`, with an optional `#offset=N&size=M`.
    File {
        /// The path, percent-decoded.
        path: PathBuf,
        /// Where the image starts in the file.
        offset: u64,
        /// The size of the image, or `None` for the rest of the file.
        size: Option<u64>,
    },
    /// `memory://PID#offset=N&size=M`.
    Memory {
        /// The process whose memory holds the image.
        process_id: u32,
        /// Where the image starts in that process.
        address: u64,
        /// The size of the image.
        size: u64,
    },
}

impl FromStr for Uri {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse(text).map_err(|cause| Error::malformed(cause).about(text))
    }
}

impl Uri {
    pub(crate) fn read(&self) -> Result<Vec<u8>> {
        match *self {
            Self::File { ref path, offset, size } => read::file_range(path, offset, size),
            Self::Memory { process_id, .. } if process_id != std::process::id() => {
                Err(Error::new(ErrorKind::Io, "the image is in the memory of another process"))
            }
            // Through the kernel, a stale address is an error instead of a fault.
            Self::Memory { address, size, .. } => {
                read::file_range(Path::new("/proc/self/mem"), address, Some(size))
            }
        }
    }
}

fn parse(text: &str) -> std::result::Result<Uri, &'static str> {
    let (location, parameters) = text.split_once(['#', '?']).unwrap_or((text, ""));
    let parameter = |name| {
        let mut pairs = parameters.split('&').filter_map(|pair| pair.split_once('='));
        pairs.find(|&(key, _)| key == name).map(|(_, value)| number(value)).transpose()
    };
    let (offset, size) = (parameter("offset")?, parameter("size")?);
    match location.split_once("://") {
        Some((scheme, path)) if scheme.eq_ignore_ascii_case("file") => {
            let path = OsString::from_vec(percent_decode_str(path).collect()).into();
            Ok(Uri::File { path, offset: offset.unwrap_or(0), size })
        }
        Some((scheme, process)) if scheme.eq_ignore_ascii_case("memory") => Ok(Uri::Memory {
            process_id: process.parse().map_err(|_| "the process id is not a number")?,
            address: offset.ok_or("a memory:// URI needs an offset")?,
            size: size.ok_or("a memory:// URI needs a size")?,
        }),
        _ => Err("a code-object URI starts with file:// or memory://"),
    }
}

fn number(text: &str) -> std::result::Result<u64, &'static str> {
    match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16),
        None => text.parse(),
    }
    .map_err(|_| "offset and size must be decimal or 0x hexadecimal numbers")
}
