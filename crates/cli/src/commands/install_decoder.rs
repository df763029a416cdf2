//! `wavelens install-decoder`.

use std::fs;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use wavelens_output::whole;

use crate::exit::Exit;
use crate::library::Library;
use crate::{interrupt, output};

pub(super) const DECODER: Library = Library {
    title: "the decoder library",
    file: "librocprof_trace_decoder.so",
    variable: "WAVELENS_DECODER_LIBRARY",
    package: "wavelens-capi",
};

const LIBRARY: &str = "librocprof-trace-decoder.so.0.2.2";
/// Every other name under which some client looks for it.
const LINKS: [&str; 3] = [
    "librocprof-trace-decoder.so.0.2",
    "librocprof-trace-decoder.so.0",
    "librocprof-trace-decoder.so",
];

/// The folder under the prefix, the name and the content of each file under `decoder/`.
macro_rules! embed {
    ($($folder:literal: $from:literal $name:literal,)*) => {
        &[$(($folder, $name, include_bytes!(concat!("../../decoder/", $from, $name))),)*]
    };
}

const TEXTS: &[(&str, &str, &[u8])] = embed![
    "include/rocprof-trace-decoder/rocprof_trace_decoder": "include/" "rocprof_trace_decoder.h",
    "include/rocprof-trace-decoder/rocprof_trace_decoder": "include/" "trace_decoder_types.h",
    "lib/cmake/rocprof-trace-decoder": "" "rocprof-trace-decoder-config.cmake",
    "lib/cmake/rocprof-trace-decoder": "" "rocprof-trace-decoder-config-version.cmake",
    "lib/cmake/rocprof-trace-decoder": "" "rocprof-trace-decoder-targets.cmake",
    "lib/pkgconfig": "" "rocprof-trace-decoder.pc",
];

/// The function that only our library has, and the word that each of our texts has.
const LIBRARY_MARK: &[u8] = b"rocprof_trace_decoder_instruction_category";
const TEXT_MARK: &[u8] = b"Wavelens:";

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The prefix that gets lib/ and include/. An earlier installation there is updated
    dir: PathBuf,

    /// The librocprof_trace_decoder.so to install [default: $WAVELENS_DECODER_LIBRARY, else the one beside
    /// this program or in ../lib]
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let source = args.library.clone().map_or_else(|| DECODER.find(), Ok)?;
    let library = fs::read(&source).with_context(|| format!("cannot read {}", source.display()))?;
    let is_decoder = library.starts_with(b"\x7fELF") && contains(&library, LIBRARY_MARK);
    ensure!(is_decoder, "{} is not the decoder library of Wavelens", source.display());

    let prefix = std::path::absolute(&args.dir)?;
    interrupt::discard_outputs_on_signal()?;
    if prefix.exists() {
        refuse_to_replace_others(&prefix)?;
        install(&prefix, &library)?;
    } else {
        prefix.parent().map_or(Ok(()), make_folder)?;
        whole::write_folder(&prefix, |draft| install(draft, &library))?;
    }

    let folder = prefix.join("lib");
    let quoted = shlex::bytes::try_quote(folder.as_os_str().as_bytes())?;
    output::to_stdout(|out, _| {
        out.write_all(b"Installed. Trace a program with:\n  rocprofv3 --att --att-library-path ")?;
        out.write_all(&quoted)?;
        out.write_all(b" -- ./program\n")
    })?;
    Ok(Exit::Result)
}

fn contains(bytes: &[u8], mark: &[u8]) -> bool {
    bytes.windows(mark.len()).any(|window| window == mark)
}

/// Keeps the vendor's decoder safe when the prefix is ROCm's own.
fn refuse_to_replace_others(prefix: &Path) -> anyhow::Result<()> {
    let libraries = LINKS.iter().chain([&LIBRARY]).map(|name| ("lib", *name, LIBRARY_MARK));
    let texts = TEXTS.iter().map(|&(folder, name, _)| (folder, name, TEXT_MARK));
    for (folder, name, mark) in libraries.chain(texts) {
        let path = prefix.join(folder).join(name);
        if path.exists() && !fs::read(&path).is_ok_and(|old| contains(&old, mark)) {
            bail!(
                "{} is there already and is not from Wavelens. Choose another folder, or move it",
                path.display()
            );
        }
    }
    Ok(())
}

/// Each file is renamed into place, so a program that has the old library loaded keeps running.
fn install(prefix: &Path, library: &[u8]) -> io::Result<()> {
    for &(folder, name, content) in [("lib", LIBRARY, library)].iter().chain(TEXTS) {
        let folder = prefix.join(folder);
        make_folder(&folder)?;
        whole::write_file(&folder.join(name), |out| {
            if name == LIBRARY {
                out.get_ref().set_permissions(fs::Permissions::from_mode(0o755))?;
            }
            out.write_all(content)
        })?;
    }
    for link in LINKS.map(|name| prefix.join("lib").join(name)) {
        if !link.read_link().is_ok_and(|target| target == Path::new(LIBRARY)) {
            // If an old file stays, `symlink` says so.
            _ = fs::remove_file(&link);
            symlink(LIBRARY, &link).map_err(|error| cannot_make(&link, error))?;
        }
    }
    Ok(())
}

fn make_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path).map_err(|error| cannot_make(path, error))
}

fn cannot_make(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot make {}: {error}", path.display()))
}
