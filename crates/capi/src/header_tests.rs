//! Has the C and C++ compilers assert that the headers' types are those of the Rust side.
//!
//! Bit fields have no offset to assert; `tests/capi/records.rs` reads values through them.

use std::fs;
use std::mem::offset_of;
use std::process::Command;

use wavelens_decode::{Category, EventKind, Instruction, Pc, State, StateSpan};
use wavelens_testkit::kernels::run;
use wavelens_testkit::{checkout, program};

use crate::types::*;

const TYPE: &str = "rocprofiler_thread_trace_decoder_";
const CONSTANT: &str = "ROCPROFILER_THREAD_TRACE_DECODER_";

/// C expressions, each with the value that it has in Rust.
type Facts = Vec<(String, usize)>;

fn field_size<T, F>(_: fn(&T) -> &F) -> usize {
    size_of::<F>()
}

/// A field is `name`, or `c_name = rust_name`. Of an array, C names the first and last element.
macro_rules! layout {
    ($facts:ident, $prefix:expr, $c:ident = $rust:ty: $($field:tt $(= $renamed:ident)?),*
        $(; $first:ident ..= $last:ident = $array:ident)?) => {{
        let c = format!("{}{}", $prefix, stringify!($c));
        $facts.push((format!("sizeof({c})"), size_of::<$rust>()));
        $facts.push((format!("alignof({c})"), align_of::<$rust>()));
        let span = |first: &str, last: &str, (offset, size): (usize, usize)| [
            (format!("offsetof({c}, {first})"), offset),
            (format!("offsetof({c}, {last}) + sizeof((({c} *)0)->{last})"), offset + size),
        ];
        $($facts.extend(
            span(stringify!($field), stringify!($field), layout!(@ $rust, $($renamed)? $field))
        );)*
        $($facts.extend(span(stringify!($first), stringify!($last), layout!(@ $rust, $array)));)?
    }};
    (@ $rust:ty, $field:ident $($c_name:tt)?) => {
        (offset_of!($rust, $field), field_size(|record: &$rust| &record.$field))
    };
}

macro_rules! constants {
    ($facts:ident, $prefix:expr, $($name:ident = $value:expr),*) => {
        $($facts.push((format!("{}{}", $prefix, stringify!($name)), $value as usize));)*
    };
}

#[rustfmt::skip]
fn layouts(facts: &mut Facts) {
    layout!(facts, "rocprof_trace_decoder_", handle_t = HandleId: handle);
    layout!(facts, "rocprof_trace_decoder_", version_t = Version: size, major, minor, patch);
    layout!(facts, TYPE, pc_t = Pc: address, code_object_id = code_object);
    layout!(facts, TYPE, occupancy_t = Occupancy: pc, time, reserved, cu, simd, wave_id);
    layout!(facts, TYPE, perfevent_t = PerfEvent: time, CU = cu, bank; events0..=events3 = events);
    layout!(facts, TYPE, wave_state_t = StateSpan: type = state, duration);
    layout!(facts, TYPE, inst_t = Instruction: duration, time, pc);
    layout!(facts, TYPE, wave_t = Wave: cu, simd, wave_id, contexts, dispatcher, workgroup_id,
        cluster_id, reserved, size, begin_time, end_time, timeline_size, instructions_size,
        timeline_array, instructions_array);
    layout!(facts, TYPE, realtime_t = RealTime: shader_clock, realtime_clock, reserved);
    layout!(facts, TYPE, shaderdata_t = ShaderData: time, value, cu, simd, wave_id, flags, reserved);
    layout!(facts, TYPE, inst_other_simd_t = OtherSimd: size, time, cycles, wgp, category);
    layout!(facts, TYPE, event_t = Event: size, time, type = kind, me_id, pipe_id, flags, payload,
        byte_offset);
    layout!(facts, TYPE, dispatch_t = Dispatch: size, time, me_id, pipe_id, user_sgprs, flags,
        vgprs, sgprs, lds_size, dispatch_pkt_addr, byte_offset, entry_point;
        thread_dim_x..=thread_dim_z = thread_dim);
}

#[rustfmt::skip]
fn enums(facts: &mut Facts) {
    use {EventKind as E, RecordType as R};
    constants!(facts, format!("{CONSTANT}STATUS_"), SUCCESS = Status::SUCCESS.0,
        ERROR = Status::ERROR.0, ERROR_OUT_OF_RESOURCES = Status::OUT_OF_RESOURCES.0,
        ERROR_INVALID_ARGUMENT = Status::INVALID_ARGUMENT.0,
        ERROR_INVALID_SHADER_DATA = Status::INVALID_SHADER_DATA.0,
        ERROR_NOT_IMPLEMENTED = Status::NOT_IMPLEMENTED.0);
    constants!(facts, format!("{CONSTANT}RECORD_"), GFXIP = R::Gfxip, OCCUPANCY = R::Occupancy,
        PERFEVENT = R::PerfEvent, WAVE = R::Wave, INFO = R::Info, EVENT = R::Event,
        SHADERDATA = R::ShaderData, REALTIME = R::RealTime, RT_FREQUENCY = R::RealTimeFrequency,
        INST_OTHER_SIMD = R::OtherSimd, DISPATCH = R::Dispatch);
    constants!(facts, format!("{CONSTANT}INFO_"), DATA_LOST = Info::DataLost,
        STITCH_INCOMPLETE = Info::StitchIncomplete, WAVE_INCOMPLETE = Info::WaveIncomplete);
    constants!(facts, format!("{CONSTANT}WSTATE_"), EMPTY = State::Empty, IDLE = State::Idle,
        EXEC = State::Exec, WAIT = State::Wait, STALL = State::Stall);
    constants!(facts, "ROCPROF_TRACE_DECODER_EVENT_", CS_PARTIAL_FLUSH = E::PartialFlush,
        BOTTOM_OF_PIPE_TS = E::BottomOfPipe, SAVE_CONTEXT = E::SaveContext,
        CACHE_FLUSH = E::CacheFlush, PACKET_LOSS = E::PacketLoss,
        CODE_OBJECT_LOAD = E::CodeObjectLoad, CODE_OBJECT_UNLOAD = E::CodeObjectUnload,
        TT_STALL_BEGIN = E::TraceStallBegin, TT_STALL_END = E::TraceStallEnd,
        TT_FLUSH = E::TraceFlush, DIDT_STALL_BEGIN = E::ThrottleBegin,
        DIDT_STALL_END = E::ThrottleEnd, GC_RINSE = E::Rinse, SPM_SAMPLE = E::SpmSample);
    let categories = (0..).map_while(Category::from_number);
    facts.extend(categories.map(|it| (format!("{CONSTANT}INST_{}", it.name()), it as usize)));
}

#[test]
fn the_headers_match_the_rust_types_in_c11_and_cpp17() {
    let mut facts = Facts::new();
    layouts(&mut facts);
    enums(&mut facts);
    let headers = ["rocprof_trace_decoder/rocprof_trace_decoder.h", "assert.h", "stdalign.h"];
    let includes = headers.iter().map(|header| format!("#include <{header}>\n"));
    let asserts = facts.iter().map(|(c, rust)| format!("static_assert({c} == {rust}, \"{c}\");\n"));
    let source = tempfile::NamedTempFile::new().unwrap();
    fs::write(&source, includes.chain(asserts).collect::<String>()).unwrap();

    for (compiler, language) in [("cc", ["-xc", "-std=c11"]), ("c++", ["-xc++", "-std=c++17"])] {
        let Some(compiler) = program(&[compiler]) else { continue };
        let mut command = Command::new(compiler);
        command.args(language).args(["-fsyntax-only", "-pedantic", "-Wall", "-Wextra", "-Werror"]);
        run(command.arg("-I").arg(checkout().join("include")).arg(source.path()));
    }
}
