//! The speed of whole commands, each against a peer or another command.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use wavelens_decode::Family;
use wavelens_testkit::{checkout, shared};

use crate::run::{Wavelens, medians};
use crate::{Result, captures};

pub fn threads(wavelens: &Wavelens<'_>) -> Result<()> {
    for (family, engines) in
        [(Family::Gfx9, 1), (Family::Gfx11, 1), (Family::Gfx12, 1), (Family::Gfx9, 4)]
    {
        let capture = captures::looping(family, engines, 100)?;
        let [one, two, pair] = medians(7, [(1, "1"), (1, "2"), (2, "1")], |(copies, threads)| {
            wavelens.run_copies(copies, &["stats", "--threads", threads], capture.path())
        })?;
        // Processes wait for nothing of each other's, so the last is what the cores themselves give.
        println!(
            "stats, 100 MB of {family} in {engines} file(s): {one:.2} s on one thread, {two:.2} s on \
             two ({:.2}x; two processes at once get {:.2}x)",
            one / two,
            2.0 * one / pair
        );
    }
    Ok(())
}

pub fn json(wavelens: &Wavelens<'_>) -> Result<()> {
    let folder = TempDir::new()?;
    let (simdjson, source) =
        (folder.path().join("simdjson"), checkout().join("crates/bench/peers/simdjson.cpp"));
    let mut compiler = Command::new("c++");
    compiler.args(["-O3", "-DNDEBUG", "-o"]).args([&simdjson, &source]).arg("-lsimdjson");
    let has_peer = compiler.output().is_ok_and(|output| output.status.success());
    for (name, capture) in json_captures(wavelens, folder.path())? {
        let mut waves = captures::files_under(&capture);
        waves.retain(|file| file.to_string_lossy().contains("_wv"));
        let megabytes =
            waves.iter().map(|file| Ok(file.metadata()?.len())).sum::<Result<u64>>()? as f64 / 1e6;
        let [ours, peer] = medians(11, [true, false], |is_ours| match is_ours {
            true => wavelens.run(&["stats", "--threads", "1"], &capture),
            false if !has_peer || Command::new(&simdjson).args(&waves).status()?.success() => {
                Ok(())
            }
            false => Err("simdjson refused a file".into()),
        })?;
        let against = match has_peer {
            true => {
                format!("simdjson only parses {:.0} MB/s ({:.2}x)", megabytes / peer, peer / ours)
            }
            false => "simdjson is not installed".into(),
        };
        println!(
            "stats, {megabytes:.0} MB of wave JSON ({name}), one thread: {:.0} MB/s; {against}",
            megabytes / ours
        );
    }
    Ok(())
}

/// Real folders of wave files, or else a generated one.
fn json_captures(wavelens: &Wavelens<'_>, folder: &Path) -> Result<Vec<(&'static str, PathBuf)>> {
    let Some(tiles) = shared("tuning/tiles") else {
        let (capture, out) = (captures::looping(Family::Gfx9, 1, 10)?, folder.join("generated"));
        wavelens.run(&["export", "--to", "rcv", "-o", &out.to_string_lossy()], capture.path())?;
        return Ok(vec![("generated", out)]);
    };
    let unpack = |name| {
        let (archive, out) = (tiles.join(format!("{name}.tar.gz")), folder.join(name));
        std::fs::create_dir(&out)?;
        Command::new("tar").arg("-xf").arg(archive).arg("-C").arg(&out).status()?;
        Ok((name, out))
    };
    ["256x128", "256x256"].into_iter().map(unpack).collect()
}

pub fn parquet(wavelens: &Wavelens<'_>) -> Result<()> {
    let capture = captures::looping(Family::Gfx9, 1, 50)?;
    for threads in ["1", "2"] {
        let [stats, export] = medians(3, [false, true], |exports| {
            let out = TempDir::new()?;
            let export = [
                "export",
                "--threads",
                threads,
                "--to",
                "parquet",
                "-o",
                &out.path().to_string_lossy(),
            ];
            let stats = ["stats", "--threads", threads];
            wavelens.run(if exports { &export } else { &stats }, capture.path())
        })?;
        println!(
            "export --to parquet, 50 MB, {threads} thread(s): {export:.2} s, {:.1}x stats",
            export / stats
        );
    }
    Ok(())
}

pub fn explain(wavelens: &Wavelens<'_>, own_captures: &[PathBuf]) -> Result<()> {
    let on_threads = |threads: &str, name: &str, folder: &Path| -> Result<()> {
        let commands = ["stats", "explain"].map(|command| [command, "--threads", threads]);
        let [stats, explain] = wavelens.race(5, commands.each_ref().map(|it| (&it[..], folder)))?;
        println!(
            "{name}, {threads} thread(s): stats {stats:.3} s, explain {explain:.3} s ({:.1}x)",
            explain / stats
        );
        Ok(())
    };
    let against_stats = |name: &str, folder: &Path| on_threads("2", name, folder);
    for (engines, threads) in [(2, "2"), (1, "1"), (1, "2")] {
        let capture = captures::looping(Family::Gfx9, engines, 100)?;
        on_threads(threads, &format!("100 MB generated in {engines} file(s)"), capture.path())?;
    }
    if let Some(folder) = captures::inlined()? {
        against_stats("one kernel among 8,000 inlined functions", folder.path())?;
    }
    let corpus = ["corpus/gfx950-pytorch", "corpus/gfx950-triton", "corpus/generated-gfx1201"];
    for folder in corpus.into_iter().filter_map(shared).chain(own_captures.iter().cloned()) {
        against_stats(&folder.display().to_string(), &folder)?;
    }
    Ok(())
}
