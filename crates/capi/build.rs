//! Gives the library the vendor's soname, which programs linked against ROCm ask for.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("linux") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,librocprof-trace-decoder.so.0.2");
    }
}
