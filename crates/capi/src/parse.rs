//! `parse_data` and `parse`.

use std::ffi::c_void;

use wavelens_decode::{Code, Family, Header, Options};

use crate::code::{ClientCode, LoadedCode};
use crate::records::RecordSink;
use crate::types::{Callback, DataCallback, HandleId, IsaCallback, RecordCallback, Status};
use crate::{client_bytes, guard, handle, pool, token_log};

/// Where the traces of one call come from.
enum Traces<'a> {
    One(&'a [u8]),
    /// The client's outputs keep their values from one of its calls to the next.
    Pulled {
        callback: Callback<DataCallback>,
        data: *mut u8,
        size: u64,
    },
}

impl Traces<'_> {
    fn pulled(callback: Callback<DataCallback>) -> Self {
        Traces::Pulled { callback, data: std::ptr::null_mut(), size: 0 }
    }

    /// The next trace, which is empty when there are no more.
    fn next(&mut self) -> Result<&[u8], Status> {
        match self {
            Traces::One(trace) => Ok(std::mem::take(trace)),
            // SAFETY: the client gave this function for data. What it points to lasts until it is
            // called again, which the borrow of `self` prevents.
            Traces::Pulled { callback, data, size } => unsafe {
                match (callback.function)(data, size, callback.userdata) {
                    0 => Ok(&[]),
                    _ => client_bytes(*data, *size),
                }
            },
        }
    }
}

fn options() -> Options {
    let timing = std::env::var("WAVELENS_TIMING").ok().and_then(|text| text.parse().ok());
    let mut options = Options::default();
    options.timing = timing.unwrap_or_default();
    options.whole_lists = true;
    options
}

fn parse(mut traces: Traces, code: &mut dyn Code, mut sink: RecordSink) -> Result<(), Status> {
    let mut decoder = pool::take();
    decoder.set_options(options());
    let mut is_first = true;
    let result = loop {
        let trace = traces.next()?;
        if trace.is_empty() {
            break Ok(());
        }
        // A refused trace gives no record at all, so this comes before the family is sent.
        let family = Header::read(trace).map(|header| header.family);
        match family {
            Ok(family) if family != Family::Gfx9 || trace.len() > Header::BYTES => {
                sink.begin_buffer(family)
            }
            _ => break Err(Status::INVALID_SHADER_DATA),
        }
        token_log::print_if_enabled(trace);
        let accept = &mut |record: wavelens_decode::Record<'_>| sink.accept(record);
        match std::mem::take(&mut is_first) {
            true => decoder.decode(trace, code, accept),
            false => decoder.decode_next(trace, code, accept),
        }
        .map_err(|_| Status::INVALID_SHADER_DATA)?;
    };
    pool::give_back(decoder);
    result
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rocprof_trace_decoder_parse_data(
    data_callback: Option<DataCallback>,
    record_callback: Option<RecordCallback>,
    isa_callback: Option<IsaCallback>,
    userdata: *mut c_void,
) -> Status {
    guard(Status::INVALID_SHADER_DATA, || {
        let data = Callback::new(data_callback, userdata).ok_or(Status::INVALID_ARGUMENT)?;
        let records = Callback::new(record_callback, userdata).ok_or(Status::INVALID_ARGUMENT)?;
        let isa = Callback::new(isa_callback, userdata).ok_or(Status::INVALID_ARGUMENT)?;
        parse(Traces::pulled(data), &mut ClientCode::new(isa), RecordSink::new(records))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rocprof_trace_decoder_parse(
    handle: HandleId,
    data: *const u8,
    data_size: u64,
    record_callback: Option<RecordCallback>,
    userdata: *mut c_void,
) -> Status {
    guard(Status::INVALID_SHADER_DATA, || {
        let handle = handle::find(handle)?;
        let records = Callback::new(record_callback, userdata).ok_or(Status::INVALID_ARGUMENT)?;
        let (sources, sink) = (handle.sources(), RecordSink::new(records));
        let traces = match sources.data {
            Some(callback) => Traces::pulled(callback),
            // SAFETY: the header asks for `data_size` readable bytes.
            None => Traces::One(unsafe { client_bytes(data, data_size) }?),
        };
        match sources.isa {
            Some(callback) => parse(traces, &mut ClientCode::new(callback), sink),
            None => parse(traces, &mut LoadedCode::new(&sources.objects), sink),
        }
    })
}
