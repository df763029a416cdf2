//! Sets the link options of the shared library.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        // HIP keeps pointers into the library during a call, so `dlclose` must not unmap it.
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete,-soname,libwavelens_tracer.so");
    }
}
