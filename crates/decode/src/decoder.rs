//! The entry point: bytes in, records out.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use crate::stitch::Rules;
use crate::stops::Guide;
use crate::waves::{Buffers, Delivery, gfx9, rdna};
use crate::{Code, CodeRange, Error, Family, Header, Record};

/// Which of the vendor's decoders sets the conventions for barriers, `s_endpgm`, the end of a wave
/// and double precision on gfx11.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Timing {
    /// 0.1.6, which comes with ROCm 7.0 to 7.12.
    #[default]
    V0_1,
    /// 0.2, as its source reads.
    V0_2,
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Timing::V0_2 { "0.2" } else { "0.1" })
    }
}

impl FromStr for Timing {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Timing, Self::Err> {
        match text.trim() {
            "0.1" | "0.1.6" => Ok(Timing::V0_1),
            "0.2" | "0.2.2" => Ok(Timing::V0_2),
            _ => Err("the timing conventions are 0.1 and 0.2"),
        }
    }
}

/// How to decode.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The timing conventions.
    pub timing: Timing,
    /// Code objects for the raw addresses that the trace's own announcements leave unresolved.
    pub known_code: Vec<CodeRange>,
    /// Holds occupancy records and counter samples until the trace ends, as rocprofv3 needs.
    /// Memory then grows with the trace.
    pub whole_lists: bool,
}

/// Decodes traces one after another, and keeps its buffers between them.
#[derive(Default)]
pub struct Decoder {
    options: Options,
    buffers: Buffers,
    gfx9_tables: Option<Box<gfx9::Slots>>,
    rdna_tables: Option<Box<rdna::Tables>>,
    bytes_read: Arc<AtomicU64>,
}

impl Decoder {
    /// A decoder that has allocated nothing yet.
    pub fn new(options: Options) -> Decoder {
        Decoder { options, ..Decoder::default() }
    }

    /// Changes the options for the traces to come.
    pub fn set_options(&mut self, options: Options) {
        self.options = options;
    }

    /// The bytes decoded so far, over all traces. Another thread can watch it grow.
    pub fn bytes_read(&self) -> Arc<AtomicU64> {
        self.bytes_read.clone()
    }

    /// Frees the wave buffers that are kept for the next trace, down to about `bytes`.
    pub fn shrink_to(&mut self, bytes: usize) {
        self.buffers.shrink_to(bytes);
    }

    /// Decodes the trace of one shader engine, and hands each record to `sink`.
    ///
    /// An error means that there is no good header, and `sink` was not called.
    pub fn decode(
        &mut self,
        trace: &[u8],
        code: &mut dyn Code,
        sink: &mut dyn FnMut(Record<'_>),
    ) -> Result<Header, Error> {
        self.run(trace, code, sink, false, None)
    }

    /// Like [`decode`](Self::decode), for a further trace of the same program: `code` is not asked
    /// again for the lines of announced code objects.
    pub fn decode_next(
        &mut self,
        trace: &[u8],
        code: &mut dyn Code,
        sink: &mut dyn FnMut(Record<'_>),
    ) -> Result<Header, Error> {
        self.run(trace, code, sink, true, None)
    }

    pub(crate) fn run(
        &mut self,
        trace: &[u8],
        code: &mut dyn Code,
        sink: &mut dyn FnMut(Record<'_>),
        same_code: bool,
        guide: Option<&mut dyn Guide>,
    ) -> Result<Header, Error> {
        let header = Header::read(trace)?;
        if header.family == Family::Gfx9 && trace.len() == Header::BYTES {
            return Err(Error::TooShort { bytes: trace.len() });
        }
        let Decoder { options, buffers, gfx9_tables, rdna_tables, bytes_read } = self;
        let rules = Rules { family: header.family, later_timing: options.timing == Timing::V0_2 };
        buffers.stitcher.begin_trace(rules, same_code);
        let mut out = Delivery::new(header, options, buffers, bytes_read, code, sink);
        out.stop = guide.as_ref().map_or(usize::MAX, |guide| guide.first_stop());
        match header.family {
            Family::Gfx9 => gfx9::decode(trace, gfx9_tables.get_or_insert_default(), out, guide),
            _ => rdna::decode(trace, rdna_tables.get_or_insert_default(), out, guide),
        }
        Ok(header)
    }
}
