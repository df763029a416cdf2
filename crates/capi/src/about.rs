//! The functions that need no trace: the version, the texts and the classifier.

use std::ffi::{CStr, c_char, c_int};

use wavelens_decode::{Category, classify};

use crate::catch;
use crate::types::{Status, Version};

#[unsafe(no_mangle)]
unsafe extern "C" fn rocprof_trace_decoder_get_version(out: *mut Version) -> Status {
    if out.is_null() {
        return Status::INVALID_ARGUMENT;
    }
    // The level of the ABI, not the release of Wavelens.
    let size = size_of::<Version>() as u64;
    // SAFETY: the header asks for a pointer to a version.
    unsafe { out.write(Version { size, major: 0, minor: 2, patch: 2, padding: 0 }) };
    Status::SUCCESS
}

/// Scripts search logs for these texts, so they are the vendor's to the letter.
#[unsafe(no_mangle)]
extern "C" fn rocprof_trace_decoder_get_info_string(info: u32) -> *const c_char {
    match info {
        0 => c"NONE",
        1 => c"Data Lost: The profiler dropped part of the trace due to bandwidth limitations.",
        2 => c"Stitch Incomplete: The parser could not fully match a trace token to the underlying disassembly.",
        3 => c"Wave incomplete: The trace was cutoff before all waves ended.",
        4 => c"INFO_LAST",
        _ => c"Unknown info parameter.",
    }
    .as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn rocprof_trace_decoder_get_status_string(status: Status) -> *const c_char {
    match status.0 {
        0 => c"ROCPROFILER_THREAD_TRACE_DECODER_STATUS_SUCCESS",
        1 => c"ROCPROFILER_THREAD_TRACE_DECODER_STATUS_ERROR",
        2 => c"ROCPROFILER_THREAD_TRACE_DECODER_STATUS_ERROR_OUT_OF_RESOURCES",
        3 => c"ROCPROFILER_THREAD_TRACE_DECODER_STATUS_ERROR_INVALID_ARGUMENT",
        4 => c"ROCPROFILER_THREAD_TRACE_DECODER_STATUS_ERROR_INVALID_SHADER_DATA",
        5 => c"ROCPROFILER_THREAD_TRACE_DECODER_STATUS_ERROR_NOT_IMPLEMENTED",
        6 => c"ROCPROFILER_THREAD_TRACE_DECODER_STATUS_LAST",
        _ => c"STATUS_UNKNOWN",
    }
    .as_ptr()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rocprof_trace_decoder_instruction_category(
    text: *const c_char,
    gfxip: c_int,
) -> c_int {
    if text.is_null() {
        return Category::None as c_int;
    }
    // SAFETY: the header asks for a NUL-terminated string.
    let text = unsafe { CStr::from_ptr(text) };
    catch(|| classify(&text.to_string_lossy(), gfxip.try_into().unwrap_or(0)))
        .unwrap_or(Category::None) as c_int
}
