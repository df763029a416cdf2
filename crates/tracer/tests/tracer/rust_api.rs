//! The tracer linked into a Rust program, which here is a second run of the test program.

use std::env;
use std::ffi::{CString, c_char};
use std::process::Command;

use crate::lab::{Lab, succeed};
use crate::trace::Trace;

const LIBRARY_VARIABLE: &str = "WAVELENS_TEST_ROCTX";

#[test]
fn start_flush_stop_and_exit() {
    if let Ok(roctx) = env::var(LIBRARY_VARIABLE) {
        return traced_program(CString::new(roctx).unwrap());
    }
    let Some(lab) = Lab::new() else { return };
    succeed(
        Command::new(env::current_exe().unwrap())
            .args(["--exact", "rust_api::start_flush_stop_and_exit", "--nocapture"])
            .env(LIBRARY_VARIABLE, lab.roctx_double())
            .env("WAVELENS_TRACE_OUTPUT", lab.path("trace.json")),
    );
    assert_eq!(Trace::read(&lab.path("trace.json")).outline(), ["one", "two", "three"]);
    assert_eq!(lab.files(".wlbuf"), [""; 0]);
}

fn traced_program(roctx: CString) {
    assert_eq!(wavelens_tracer::flush().unwrap(), None);
    wavelens_tracer::start().unwrap();
    // SAFETY: the double defines this function with this type.
    let mark: extern "C" fn(*const c_char) = unsafe {
        let library = libc::dlopen(roctx.as_ptr(), libc::RTLD_NOW);
        std::mem::transmute(libc::dlsym(library, c"roctxMarkA".as_ptr()))
    };
    mark(c"one".as_ptr());
    assert_eq!(Trace::read(&wavelens_tracer::flush().unwrap().unwrap()).outline(), ["one"]);
    mark(c"two".as_ptr());
    assert_eq!(Trace::read(&wavelens_tracer::stop().unwrap().unwrap()).outline(), ["one", "two"]);
    mark(c"stopped".as_ptr());
    wavelens_tracer::start().unwrap();
    mark(c"three".as_ptr());
}
