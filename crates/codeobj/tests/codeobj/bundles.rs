//! Offload bundles and host binaries.

use std::fs;
use std::io::Write;
use std::process::Command;

use flate2::{Compression, write::ZlibEncoder};
use wavelens_codeobj::{CodeObject, Container, ErrorKind, Result};
use wavelens_testkit::kernels::{self, DebugInfo, llvm_tool, run};

const GPUS: [&str; 2] = ["gfx942", "gfx1100"];

/// What `clang-offload-bundler` makes of our kernels; compressed if a format version is given.
pub fn bundle(compressed_version: Option<&str>) -> Option<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    let mut bundler = Command::new(llvm_tool("clang-offload-bundler")?);
    bundler.current_dir(&folder).args(["--type=o", "--output=bundle", "--input=/dev/null"]);
    bundler.arg("--targets=host-x86_64-unknown-linux-gnu,hipv4-amdgcn-amd-amdhsa--gfx942:xnack-,hipv4-amdgcn-amd-amdhsa--gfx1100");
    for gpu in GPUS {
        bundler.arg("--input").arg(kernels::build(gpu, DebugInfo::None)?);
    }
    if let Some(version) = compressed_version {
        bundler.arg("--compress").env("COMPRESSED_BUNDLE_FORMAT_VERSION", version);
    }
    run(&mut bundler);
    Some(fs::read(folder.path().join("bundle")).unwrap())
}

/// The first format version, with zlib, which today's bundler no longer writes.
pub fn oldest_compressed(plain: &[u8]) -> Vec<u8> {
    let header = [b"CCOB\x01\0\0\0", &(plain.len() as u32).to_le_bytes()[..], &[0; 8]].concat();
    let mut encoder = ZlibEncoder::new(header, Compression::fast());
    encoder.write_all(plain).unwrap();
    encoder.finish().unwrap()
}

fn unpack(bytes: Vec<u8>, gpu: Option<&str>) -> Result<Vec<CodeObject>> {
    Container::from_bytes("input", bytes)?.code_objects(gpu).collect()
}

#[test]
fn every_form_of_bundle_gives_its_objects_back() {
    let [Some(plain), Some(second), Some(third)] = [None, Some("2"), Some("3")].map(bundle) else {
        return;
    };
    assert!(second.starts_with(b"CCOB\x02") && third.starts_with(b"CCOB\x03"));
    let images = GPUS.map(|gpu| fs::read(kernels::build(gpu, DebugInfo::None).unwrap()).unwrap());
    let forms = [oldest_compressed(&plain), second, third, plain];
    for form in &forms {
        let objects = unpack(form.clone(), None).unwrap();
        assert!(objects.iter().map(CodeObject::image).eq(&images));
    }
    for joined in [forms.concat(), forms.join(&[0; 100][..])] {
        let objects = unpack(joined, Some("gfx1100")).unwrap();
        assert!(objects.iter().map(CodeObject::image).eq([&images[1]; 4]));
    }
    let counts = [None, Some("gfx942"), Some("gfx1100")]
        .map(|gpu| unpack(images[0].clone(), gpu).unwrap().len());
    assert_eq!(counts, [1, 1, 0]);
}

#[test]
fn a_host_library_gives_the_kernels_of_each_source_file() {
    let Some(clang) = llvm_tool("clang") else { return };
    let folder = tempfile::tempdir().unwrap();
    for (name, compression) in
        [("first", "--no-offload-compress"), ("second", "--offload-compress")]
    {
        let source = format!(
            "struct dim3 {{ unsigned x, y, z; }};
             extern \"C\" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
             extern \"C\" __attribute__((global)) void {name}(int *x) {{ *x = 1; }}"
        );
        fs::write(folder.path().join(format!("{name}.hip")), source).unwrap();
        let mut compile = Command::new(&clang);
        compile.args([
            "-c",
            "-O1",
            "-fPIC",
            "-nogpuinc",
            "-nogpulib",
            "--offload-arch=gfx1100,gfx942",
        ]);
        run(compile.args([compression, &format!("{name}.hip")]).current_dir(&folder));
    }
    run(Command::new(clang)
        .args(["-shared", "first.o", "second.o", "-o", "host.so"])
        .current_dir(&folder));

    let container = Container::open(folder.path().join("host.so")).unwrap();
    let objects = container.code_objects(None).map(Result::unwrap);
    let found: Vec<_> =
        objects.map(|object| format!("{} {}", object.symbols()[0].name, object.gpu())).collect();
    assert_eq!(found, ["first gfx1100", "first gfx942", "second gfx1100", "second gfx942"]);
}

#[test]
fn a_false_size_is_refused() {
    let Some(bundle) = bundle(Some("3")) else { return };
    for (size, kind) in [
        (1_u64 << 40, ErrorKind::TooLarge),
        (4 << 30, ErrorKind::Malformed),
        (100, ErrorKind::Malformed),
    ] {
        let mut bundle = bundle.clone();
        bundle[16..24].copy_from_slice(&size.to_le_bytes());
        assert_eq!(unpack(bundle, None).unwrap_err().kind(), kind);
    }
}

#[test]
fn objects_before_a_damaged_bundle_are_kept() {
    let Some(bundle) = bundle(None) else { return };
    let container = Container::from_bytes("input", [&bundle[..], &bundle[..500]].concat()).unwrap();
    let results: Vec<_> = container.code_objects(None).collect();
    let [Ok(_), Ok(_), Err(error)] = &results[..] else { panic!("{results:?}") };
    assert_eq!(error.to_string(), "input (bundle 2): the offload bundle is damaged or cut short");
}
