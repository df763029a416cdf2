//! Times whole commands, from start to exit.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use wavelens_testkit::shared;

use crate::{Result, captures, large_code, seconds};

struct Wavelens<'a>(&'a Path);

impl Wavelens<'_> {
    fn start(&self, arguments: &[&str], path: &Path) -> Result<Child> {
        let mut command = Command::new(self.0);
        Ok(command.args(arguments).arg(path).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?)
    }

    fn run(&self, arguments: &[&str], path: &Path) -> Result<()> {
        self.run_copies(1, arguments, path)
    }

    /// Runs a command in several processes at once.
    fn run_copies(&self, copies: usize, arguments: &[&str], path: &Path) -> Result<()> {
        let children: Vec<_> = (0..copies).map(|_| self.start(arguments, path)).collect();
        children.into_iter().try_for_each(|child| {
            let status = child?.wait()?;
            // 4 is a result without some file, as for a published capture that lacks one.
            match status.code() {
                Some(0 | 4) => Ok(()),
                _ => Err(format!("wavelens {arguments:?} {}: {status}", path.display()).into()),
            }
        })
    }

    fn race<const N: usize>(
        &self,
        rounds: usize,
        commands: [(&[&str], &Path); N],
    ) -> Result<[f64; N]> {
        medians(rounds, commands, |(arguments, path)| self.run(arguments, path))
    }

    /// The most memory that it held besides mapped files, sampled every millisecond.
    fn peak_heap_megabytes(&self, arguments: &[&str], path: &Path) -> Result<f64> {
        let (mut child, mut peak_kilobytes) = (self.start(arguments, path)?, 0);
        while child.try_wait()?.is_none() {
            let status = std::fs::read_to_string(format!("/proc/{}/status", child.id()))?;
            let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:"));
            let kilobytes = line.and_then(|line| line.split_whitespace().next()?.parse().ok());
            peak_kilobytes = peak_kilobytes.max(kilobytes.unwrap_or(0u32));
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(f64::from(peak_kilobytes) * 1.024e-3)
    }

    fn threads(&self) -> Result<()> {
        let capture = captures::looping(4, 200)?;
        let [one, two, pair] = medians(15, [(1, "1"), (1, "2"), (2, "1")], |(copies, threads)| {
            self.run_copies(copies, &["stats", "--threads", threads], capture.path())
        })?;
        println!(
            "stats, 200 MB in 4 engines: {one:.2} s on one thread, {two:.2} s on two ({:.2}x)",
            one / two
        );
        // Processes wait for nothing of each other's, so this is what the cores themselves give.
        println!("  two one-thread processes at once: {:.2}x the work of one", 2.0 * one / pair);
        Ok(())
    }

    fn size(&self) -> Result<()> {
        let (small, large) = (captures::looping(1, 100)?, captures::looping(1, 1000)?);
        let [small_time, large_time] =
            self.race(5, [(&["stats"], small.path()), (&["stats"], large.path())])?;
        println!(
            "stats, one file: 100 MB in {small_time:.2} s, 1 GB in {large_time:.2} s ({:.1}x)",
            large_time / small_time
        );
        for command in ["stats", "explain"] {
            println!(
                "{command}, 1 GB: {:.0} MB of heap at most",
                self.peak_heap_megabytes(&[command], large.path())?
            );
        }
        Ok(())
    }

    fn many_waves(&self) -> Result<()> {
        for waves in [200_000, 2_000_000] {
            let capture = large_code::short_waves(waves)?;
            let page = capture.path().join("report.html");
            let arguments = ["report", "-o", &page.to_string_lossy()];
            let megabytes = self.peak_heap_megabytes(&arguments, capture.path())?;
            let written = page.metadata()?.len() as f64 / 1e6;
            println!(
                "report, {waves} waves: {megabytes:.0} MB of heap at most, {written:.1} MB written"
            );
        }
        Ok(())
    }

    fn code_size(&self) -> Result<()> {
        let megabytes = self.peak_heap_megabytes(&["explain"], large_code::kernels(200)?.path())?;
        println!("explain, 200 kernels of 2,000 instructions: {megabytes:.0} MB of heap at most");
        for (command, loops) in [("stats", 20_000), ("diff", 4_000)] {
            let both = [large_code::loops(loops / 10)?, large_code::loops(loops)?];
            let [few, many] = medians(5, both.each_ref().map(|folder| folder.path()), |path| {
                let itself = path.to_string_lossy();
                self.run(&[command, &itself][..if command == "diff" { 2 } else { 1 }], path)
            })?;
            println!("{command}, {loops} loops: {many:.2} s, {:.1}x a tenth of them", many / few);
        }
        Ok(())
    }

    fn json(&self) -> Result<()> {
        let (capture, folder) = (captures::looping(1, 40)?, tempfile::tempdir()?);
        let out = folder.path().join("json");
        self.run(&["export", "--to", "rcv", "-o", &out.to_string_lossy()], capture.path())?;
        let is_wave = |path: &PathBuf| path.to_string_lossy().contains("_wv");
        let sizes = captures::files_under(&out)
            .into_iter()
            .filter(is_wave)
            .map(|path| Ok(path.metadata()?.len()));
        let megabytes = sizes.sum::<Result<u64>>()? as f64 / 1e6;
        let [time] = self.race(5, [(&["stats", "--threads", "1"], &out)])?;
        println!("stats, {megabytes:.0} MB of wave JSON, one thread: {:.0} MB/s", megabytes / time);
        Ok(())
    }

    fn stats_and_explain(&self, name: &str, folder: &Path) -> Result<()> {
        let [stats, explain] = self.race(7, [(&["stats"], folder), (&["explain"], folder)])?;
        println!("{name}: stats {stats:.3} s, explain {explain:.3} s ({:.1}x)", explain / stats);
        Ok(())
    }
}

/// The median seconds that `run` takes for each case. They take turns, to meet the same noise.
fn medians<T: Copy, const N: usize>(
    rounds: usize,
    cases: [T; N],
    run: impl Fn(T) -> Result<()>,
) -> Result<[f64; N]> {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (times, case) in times.iter_mut().zip(cases) {
            let mut result = Ok(());
            times.push(seconds(|| result = run(case)));
            result?;
        }
    }
    Ok(times.map(|mut times| *times.select_nth_unstable_by(rounds / 2, f64::total_cmp).1))
}

pub fn report(program: &Path, own_captures: &[PathBuf]) -> Result<()> {
    let wavelens = Wavelens(program);
    println!("Commands, from start to exit");
    wavelens.threads()?;
    wavelens.size()?;
    wavelens.code_size()?;
    wavelens.many_waves()?;
    wavelens.json()?;
    wavelens.stats_and_explain("100 MB generated", captures::looping(2, 100)?.path())?;
    if let Some(folder) = captures::inlined()? {
        wavelens.stats_and_explain("one kernel among 8,000 inlined functions", folder.path())?;
    }
    let corpus = ["corpus/gfx950-pytorch", "corpus/gfx950-triton", "corpus/generated-gfx1201"];
    for folder in corpus.into_iter().filter_map(shared).chain(own_captures.iter().cloned()) {
        wavelens.stats_and_explain(&folder.display().to_string(), &folder)?;
    }
    Ok(())
}
