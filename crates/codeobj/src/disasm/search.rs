//! Where disassembler libraries may be, in order of preference.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::env;
use std::iter;
use std::path::{Path, PathBuf};

/// Libraries or their folders, separated by colons, to try instead of searching.
pub(super) const OVERRIDE: &str = "WAVELENS_LLVM";

/// Names for the dynamic loader, which also finds the comgr that the process has loaded already.
const COMGR_SONAMES: [&str; 2] = ["libamd_comgr.so.3", "libamd_comgr.so.2"];

/// The libraries to try, each once. A later place is searched only if the earlier ones fail.
pub(super) fn candidates() -> impl Iterator<Item = PathBuf> {
    let places: &[fn() -> Vec<PathBuf>] =
        if paths_in(OVERRIDE).is_empty() { &[comgr, system_llvm, rust_llvm] } else { &[overrides] };
    let mut seen = HashSet::new();
    let libraries = places.iter().flat_map(|place| place());
    libraries.filter(move |path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())))
}

/// Whether the library was tried with no sign that it exists, so that its failure is no news.
pub(super) fn is_guess(library: &Path) -> bool {
    COMGR_SONAMES.iter().any(|soname| library == Path::new(soname))
}

fn overrides() -> Vec<PathBuf> {
    let expand = |path: PathBuf| {
        let folders = [path.clone(), path.join("lib")];
        let found = [newest_first(&folders, is_comgr), newest_first(&folders, is_llvm)].concat();
        if found.is_empty() { vec![path] } else { found }
    };
    paths_in(OVERRIDE).into_iter().flat_map(expand).collect()
}

fn comgr() -> Vec<PathBuf> {
    let chosen = ["ROCM_PATH", "ROCM_HOME"].into_iter().flat_map(paths_in);
    let installed = newest_first(&["/opt".into()], |name| name.starts_with("rocm"));
    let roots = chosen.chain(iter::once("/opt/rocm".into())).chain(installed);
    let folders = roots.map(|root| root.join("lib")).chain(system_folders());
    let files = folders.flat_map(|folder| newest_first(&[folder], is_comgr));
    COMGR_SONAMES.into_iter().map(PathBuf::from).chain(files).collect()
}

fn system_llvm() -> Vec<PathBuf> {
    let mut folders = system_folders();
    let versioned = newest_first(&folders, |name| name.starts_with("llvm"));
    folders.extend(versioned.iter().flat_map(|root| [root.join("lib"), root.join("lib64")]));
    // Cargo puts its toolchain on the library path of whatever it runs.
    newest_first(&folders, |name| is_llvm(name) && !name.contains("-rust-"))
}

/// Finds toolchains by their files: running `rustc` inside someone's program is not ours to do.
fn rust_llvm() -> Vec<PathBuf> {
    let mut homes = paths_in("RUSTUP_HOME");
    homes.extend(env::home_dir().map(|home| home.join(".rustup")));
    let homes: Vec<_> = homes.iter().map(|home| home.join("toolchains")).collect();
    let standalone = paths_in("PATH").into_iter().filter_map(|folder| {
        Some(folder.join("rustc").canonicalize().ok()?.parent()?.parent()?.to_owned())
    });
    let sysroots = newest_first(&homes, |_| true).into_iter().chain(standalone);
    let folders: Vec<_> = sysroots.map(|sysroot| sysroot.join("lib")).collect();
    newest_first(&folders, |name| name.starts_with("libLLVM.so."))
}

fn system_folders() -> Vec<PathBuf> {
    let mut folders = paths_in("LD_LIBRARY_PATH");
    folders.extend(paths_in("CONDA_PREFIX").iter().map(|prefix| prefix.join("lib")));
    folders.push(format!("/usr/lib/{}-linux-gnu", env::consts::ARCH).into());
    folders.extend(["/usr/local/lib", "/usr/lib64", "/usr/lib"].map(PathBuf::from));
    folders
}

fn is_comgr(name: &str) -> bool {
    name.starts_with("libamd_comgr.so")
}

fn is_llvm(name: &str) -> bool {
    name.starts_with("libLLVM.so") || (name.starts_with("libLLVM-") && name.contains(".so"))
}

fn paths_in(variable: &str) -> Vec<PathBuf> {
    let value = env::var_os(variable).unwrap_or_default();
    env::split_paths(&value).filter(|path| !path.as_os_str().is_empty()).collect()
}

/// The entries of the folders whose names match, by the version numbers in their names.
fn newest_first(folders: &[PathBuf], matches: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries = folders.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
    let named = entries.filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry)));
    let mut found: Vec<_> = named.filter(|(name, _)| matches(name)).collect();
    found.sort_by_cached_key(|(name, _)| {
        let numbers = name.split(|character: char| !character.is_ascii_digit());
        Reverse(numbers.filter_map(|digits| digits.parse().ok()).collect::<Vec<u32>>())
    });
    found.into_iter().map(|(_, entry)| entry.path()).collect()
}
