//! Keeps the library loaded, since the SDK calls into it until the process ends.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("linux") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libwavelens_agent.so,-z,nodelete");
    }
}
