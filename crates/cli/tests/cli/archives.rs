//! Captures that were packed for the journey.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use flate2::{Compression, write::GzEncoder};
use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

fn example() -> PathBuf {
    wavelens_testkit::checkout().join("examples/gemm-naive")
}

fn tar(arguments: &[&str], archive: &Path, folder: &Path, entries: &[&str]) {
    let mut tar = Command::new("tar");
    wavelens_testkit::kernels::run(
        tar.args(arguments).arg(archive).arg("-C").arg(folder).args(entries),
    );
}

fn zip(archive: &Path, entries: impl IntoIterator<Item = (String, Vec<u8>)>) {
    let mut writer = zip::ZipWriter::new(File::create(archive).unwrap());
    for (name, content) in entries {
        writer.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(&content).unwrap();
    }
    writer.finish().unwrap();
}

fn entries(folder: &Path, prefix: &str) -> Vec<(String, Vec<u8>)> {
    let name = |file: &Path| format!("{prefix}{}", file.strip_prefix(folder).unwrap().display());
    files(folder, "").iter().map(|file| (name(file), fs::read(file).unwrap())).collect()
}

fn is_empty(folder: &Path) -> bool {
    fs::read_dir(folder).unwrap().next().is_none()
}

/// Runs a command, and checks that it leaves no temporary folder and does not speak of one.
fn tidily(name: &str, path: &Path, options: &str) -> Run {
    let temporary = tempfile::tempdir().unwrap();
    let run = finish(
        command()
            .env("TMPDIR", temporary.path())
            .arg(name)
            .arg(path)
            .args(options.split_whitespace()),
    );
    assert!(
        is_empty(temporary.path()) && !(run.out.clone() + &run.err).contains(".wavelens-"),
        "{}",
        run.err
    );
    run
}

#[test]
fn every_kind_of_archive_gives_the_results_of_its_folder() {
    let (folder, whole) = (tempfile::tempdir().unwrap(), stats(example(), "--format csv").out);
    let mut archives = vec![folder.path().join("a.zip")];
    zip(&archives[0], entries(&example(), "../.cache/"));
    for (name, packer) in
        [("a.tar", "tar"), ("a.tgz", "gzip"), ("a.tar.xz", "xz"), ("a.tar.zst", "zstd")]
    {
        if wavelens_testkit::program(&[packer]).is_some() {
            archives.push(folder.path().join(name));
            tar(&["-caf"], &folder.path().join(name), &example(), &["."]);
        }
    }
    for archive in archives {
        let run = tidily("stats", &archive, "--format csv");
        assert!(run.code == 0 && run.out == whole, "{archive:?}: {}", run.err);
        let file = tidily("info", &archive, "--format json").json()["dispatches"][0]["engines"][0]
            ["file"]
            .take();
        assert!(Path::new(file.as_str().unwrap()).starts_with(&archive), "{file}");
    }
}

#[test]
fn the_real_archives_give_the_results_of_their_folders() {
    let Some(tiles) = wavelens_testkit::shared("tuning/tiles") else { return };
    for archive in files(&tiles, ".tar.gz") {
        let folder = tempfile::tempdir().unwrap();
        tar(&["-xf"], &archive, folder.path(), &[]);
        let (packed, unpacked) =
            (tidily("stats", &archive, "--format json"), stats(folder.path(), "--format json"));
        let archive = archive.canonicalize().unwrap();
        let renamed =
            packed.out.replace(archive.to_str().unwrap(), folder.path().to_str().unwrap());
        assert!(packed.code == 0 && renamed == unpacked.out, "{archive:?}: {}", packed.err);
    }
}

#[test]
fn single_files_may_be_gzipped() {
    let Some(loads) = capture("gfx942-loads") else { return };
    for (original, parts) in
        [(example(), &[".att", ".out"][..]), (loads.clone(), &[".json"]), (loads, &[".csv"])]
    {
        let folder = tempfile::tempdir().unwrap();
        copy(&original, parts, folder.path());
        let plain = stats(folder.path(), "--format csv").out;
        for file in files(folder.path(), "") {
            let mut packed = GzEncoder::new(
                File::create(file.with_added_extension("gz")).unwrap(),
                Compression::fast(),
            );
            packed.write_all(&fs::read(&file).unwrap()).unwrap();
            packed.finish().unwrap();
            fs::remove_file(file).unwrap();
        }
        let named = files(folder.path(), parts[0]).remove(0);
        for run in [stats(folder.path(), "--format csv"), stats(named, "--format csv")] {
            assert!(run.code == 0 && run.out == plain, "{parts:?}: {}", run.err);
        }
    }
}

#[test]
fn no_entry_lands_outside_and_no_link_leads_there() {
    let [folder, outside] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let archive = folder.path().join("a.tar");
    write(&outside.path().join("private.csv"), STATS.replace("demo", "private"));
    let mut builder = tar::Builder::new(File::create(&archive).unwrap());
    let mut link = tar::Header::new_gnu();
    link.set_entry_type(tar::EntryType::Symlink);
    link.set_size(0);
    ["a", "b"]
        .iter()
        .for_each(|name| builder.append_link(&mut link, name, outside.path()).unwrap());
    for name in
        ["a/through.csv".to_owned(), format!("../../../../../..{}/up", outside.path().display())]
    {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(STATS.len() as u64);
        header.set_cksum();
        builder.append(&header, STATS.as_bytes()).unwrap();
    }
    builder.finish().unwrap();
    let run = tidily("stats", &archive, "");
    assert!(run.says("demo()") && !run.says("private"), "{}", run.err);
    assert_eq!(files(outside.path(), "").len(), 1);
}

#[test]
fn trouble_names_the_archive_and_the_entry() {
    let folder = tempfile::tempdir().unwrap();
    let (zipped, cut, huge) =
        (folder.path().join("a.zip"), folder.path().join("b.tgz"), folder.path().join("c.tar"));
    zip(&zipped, [("run/se0.att".to_owned(), b"no trace".to_vec())]);
    tar(&["-czf"], &cut, &example(), &["generated/1_1_shader_engine_0_1.att"]);
    write(&cut, &fs::read(&cut).unwrap()[..2000]);
    let mut header = tar::Header::new_gnu();
    header.set_path("big.att").unwrap();
    header.set_size(1 << 40);
    header.set_cksum();
    write(&huge, header.as_bytes());
    for (archive, words) in [
        (zipped, "a.zip/run/se0.att: "),
        (cut, "b.tgz: entry generated/1_1_shader_engine_0_1.att: "),
        (huge, "c.tar: entry big.att: it unpacks to more than the limit"),
    ] {
        let run = tidily("stats", &archive, "");
        assert!(run.code == 1 && run.err.contains(words), "{}", run.err);
    }
}

#[test]
fn the_temporary_folder_goes_away_on_every_signal() {
    let folder = tempfile::tempdir().unwrap();
    let archive = folder.path().join("a.zip");
    zip(&archive, entries(&example(), ""));
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let (temporary, mut view) = (tempfile::tempdir().unwrap(), command());
        view.arg("view").arg(&archive).env("TMPDIR", temporary.path());
        let mut child = view.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
        assert!(!is_empty(temporary.path()));
        kill_process(Pid::from_child(&child), signal).unwrap();
        child.wait().unwrap();
        assert!(signal == Signal::KILL || is_empty(temporary.path()));
        wait_until(|| is_empty(temporary.path()));
    }
}
