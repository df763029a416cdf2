//! Prints the time that the shared library adds to calls of the real HIP and ROCTx libraries.

#[cfg(not(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu")))]
fn main() {}

#[cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]
fn main() {
    linux::run();
}

#[cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]
mod linux {
    use std::ffi::{CStr, CString, c_char, c_int};
    use std::os::unix::ffi::OsStrExt;
    use std::path::Path;
    use std::time::Instant;

    use wavelens_testkit::installed;
    use wavelens_tracefile::{launch, save_json};

    /// Enough to fill several chunks, so that growing the file is part of every round.
    const CALLS: u32 = 50_000;
    const ROUNDS: usize = 21;
    /// As wide as a real pointer, since small numbers take less room. HIP fails before it looks.
    const ADDRESS: usize = 0x7f12_3456_7000;

    /// # Safety
    /// `F` must be the function's pointer type.
    unsafe fn function<F: Copy>(library: &Path, name: &CStr) -> F {
        let path = CString::new(library.as_os_str().as_bytes()).unwrap();
        // SAFETY: the caller's promise.
        unsafe {
            let address = libc::dlsym(libc::dlopen(path.as_ptr(), libc::RTLD_NOW), name.as_ptr());
            assert!(!address.is_null(), "no {name:?} in {path:?}");
            std::mem::transmute_copy(&address)
        }
    }

    /// The median over the rounds.
    fn ns_per_call(call: &dyn Fn()) -> f64 {
        let mut rounds = [(); ROUNDS].map(|()| {
            let began = Instant::now();
            (0..CALLS).for_each(|_| call());
            began.elapsed() / (CALLS / 1000)
        });
        rounds.sort();
        rounds[ROUNDS / 2].as_nanos() as f64 / 1000.0
    }

    type Case = (&'static str, Box<dyn Fn()>);

    fn cases() -> Option<[Case; 4]> {
        let hip = installed("hip-6.3.3/lib")?.join("libamdhip64.so.6");
        let roctx = installed("rocm-debian/usr/lib/x86_64-linux-gnu")?.join("libroctx64.so.4");
        #[repr(C)]
        struct Dim3([u32; 3]);
        // SAFETY: these are the functions' types, with pointers that may be anything as integers.
        unsafe {
            let last_error: extern "C" fn() -> c_int = function(&hip, c"hipGetLastError");
            let copy: extern "C" fn(usize, usize, usize, c_int, usize) -> c_int =
                function(&hip, c"hipMemcpyAsync");
            let launch: extern "C" fn(usize, Dim3, Dim3, usize, usize, usize) -> c_int =
                function(&hip, c"hipLaunchKernel");
            let mark: extern "C" fn(*const c_char) = function(&roctx, c"roctxMarkA");
            let arguments = Box::leak(Box::new(0usize)) as *mut usize as usize;
            Some([
                ("hipGetLastError", Box::new(move || _ = last_error())),
                (
                    "hipMemcpyAsync",
                    Box::new(move || _ = copy(ADDRESS, ADDRESS, 1 << 20, 1, ADDRESS)),
                ),
                (
                    "hipLaunchKernel",
                    Box::new(move || {
                        _ = launch(
                            ADDRESS,
                            Dim3([4096, 1, 1]),
                            Dim3([256, 1, 1]),
                            arguments,
                            0,
                            ADDRESS,
                        )
                    }),
                ),
                ("roctxMarkA", Box::new(move || mark(c"attention layer".as_ptr()))),
            ])
        }
    }

    pub fn run() {
        let Some(cases) = cases() else { return };
        let measure = || cases.each_ref().map(|(_, call)| ns_per_call(call));
        let untraced = measure();

        // As under `wavelens trace`: loading starts it, and stopping writes no JSON.
        let folder = tempfile::tempdir().unwrap();
        // SAFETY: no other thread reads the environment.
        unsafe { std::env::set_var(launch::FOLDER_VARIABLE, folder.path()) };
        let tracer = std::env::current_exe().unwrap().with_file_name("libwavelens_tracer.so");
        // SAFETY: this is its type.
        let stop: extern "C" fn() -> c_int = unsafe { function(&tracer, c"late_start_stop") };
        let recording = measure();
        stop();
        let stopped = measure();

        println!(
            "{:16}{:>12}{:>24}{:>22}",
            "ns a call", "untraced", "added while recording", "added while stopped"
        );
        for (index, (name, _)) in cases.iter().enumerate() {
            let base = untraced[index];
            let (recording, stopped) = (recording[index] - base, stopped[index] - base);
            println!("{name:16}{base:12.1}{recording:24.1}{stopped:22.1}");
        }

        let buffer = folder.path().read_dir().unwrap().next().unwrap().unwrap().path();
        let began = Instant::now();
        let saved = save_json(&[buffer], &folder.path().join("trace.json")).unwrap();
        let records = saved.calls + saved.markers;
        assert_eq!(records, u64::from(CALLS) * (ROUNDS * cases.len()) as u64);
        println!("wrote all {records} records as JSON in {:.1?}", began.elapsed());
    }
}
