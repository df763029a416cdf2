//! The timing model's accuracy and speed, beside llvm-mca's where that is installed.

use std::path::{Path, PathBuf};
use std::process::Command;

use wavelens_analysis::machine::model::{Conditions, Launch, Workload};
use wavelens_analysis::machine::{Code, Target};
use wavelens_analysis::{Capture, OpenOptions};
use wavelens_bench::accuracy::{self, Stretch, mean_error, name};
use wavelens_testkit::{checkout, program, shared};

use crate::{Result, seconds};

/// llvm-mca counts one of a SIMD's turns as a cycle.
const MCA_CYCLE: u64 = 4;

pub fn report(wavelens: &Path, others: &[PathBuf]) -> Result<()> {
    let Some(shared) = shared("") else { return Ok(()) };
    let (captures, mca) = (accuracy::real_captures(&shared), program(&["llvm-mca-22", "llvm-mca"]));
    stretches("../shared", &captures, mca.as_deref());
    if !others.is_empty() {
        stretches("the other captures", others, mca.as_deref());
    }
    gaps(&captures);
    loops(&[&captures, others].concat());
    steps(&shared);
    speed(&shared, mca.as_deref())?;
    let object = checkout().join("examples/gemm-tuned/generated/1_gfx942_code_object_id_1.out");
    let run = || {
        Command::new(wavelens)
            .arg("predict")
            .arg(&object)
            .output()
            .is_ok_and(|it| it.status.success())
    };
    if run() {
        println!("predict on a GEMM's code object: {:.3} s", least_seconds(run));
    }
    Ok(())
}

fn least_seconds<T>(mut work: impl FnMut() -> T) -> f64 {
    (0..5).map(|_| seconds(&mut work)).fold(f64::MAX, f64::min)
}

fn stretches(place: &str, captures: &[PathBuf], mca: Option<&Path>) {
    let all: Vec<_> = captures.iter().flat_map(|capture| accuracy::stretches(capture)).collect();
    let errors: Vec<_> = all.iter().map(|each| each.error(each.predicted_cycles())).collect();
    let exact = errors.iter().filter(|error| **error == 0.0).count();
    let worst = errors.iter().fold(0.0, |worst: f64, error| worst.max(error.abs()));
    let mean = 100.0 * mean_error(errors);
    print!(
        "{} stretches in {place}: mean error {mean:.1}%, worst {:.0}%, {exact} exact",
        all.len(),
        100.0 * worst
    );
    let theirs: Vec<_> =
        all.iter().filter_map(|each| Some(each.error(mca_cycles(mca?, each)?))).collect();
    match theirs.len() {
        0 => println!(),
        count => println!("; llvm-mca {:.1}% on {count}", 100.0 * mean_error(theirs)),
    }
}

fn run_mca(mca: &Path, gpu: &str, text: &str, options: &[&str]) -> Option<Vec<u8>> {
    let file = tempfile::NamedTempFile::new().ok()?;
    std::fs::write(&file, format!("{text}\n")).ok()?;
    let target = ["-mtriple=amdgcn-amd-amdhsa".to_owned(), format!("-mcpu={gpu}")];
    let output = Command::new(mca)
        .args(target)
        .arg("-all-views=false")
        .args(options)
        .arg(file.path())
        .output()
        .ok()?;
    output.status.success().then_some(output.stdout)
}

fn mca_cycles(mca: &Path, stretch: &Stretch) -> Option<u64> {
    let options = ["-iterations=1", "-timeline", "-timeline-max-cycles=0", "-json"];
    let report: serde_json::Value =
        serde_json::from_slice(&run_mca(mca, stretch.gpu, &stretch.text, &options)?).ok()?;
    let timeline = report["CodeRegions"][0]["TimelineView"]["TimelineInfo"].as_array()?;
    let [first, last] =
        [timeline.first()?, timeline.last()?].map(|each| each["CycleIssued"].as_u64());
    Some(MCA_CYCLE * (last? - first?))
}

fn gaps(captures: &[PathBuf]) {
    for family in ["gfx11", "gfx12"] {
        let of_family = captures.iter().filter(|capture| name(capture).contains(family));
        let mut all: Vec<_> = of_family.flat_map(|capture| accuracy::gaps(capture)).collect();
        let exact = all.iter().filter(|gap| gap.error() == 0.0).count();
        let missed: i64 =
            all.iter().map(|gap| (gap.predicted_cycles - gap.real_cycles).abs()).sum();
        println!(
            "{} least gaps on {family}: mean error {:.1}%, {exact} exact, {missed} of {} cycles off",
            all.len(),
            100.0 * mean_error(all.iter().map(accuracy::Gap::error)),
            all.iter().map(|gap| gap.real_cycles).sum::<i64>()
        );
        all.sort_by_key(|gap| -(gap.predicted_cycles - gap.real_cycles).abs());
        for gap in all.iter().take(3) {
            println!("  {} for {}: {}", gap.predicted_cycles, gap.real_cycles, gap.pair.join("; "));
        }
    }
}

fn loops(captures: &[PathBuf]) {
    println!(
        "{:<44} {:>7} {:>7} {:>8} {:>7}",
        "cycles per iteration", "floor", "ideal", "fastest", "mean"
    );
    for capture in captures {
        for each in accuracy::loops(capture) {
            let place = format!(
                "{}, dispatch {}, loop {}",
                name(capture),
                each.dispatch.unwrap_or(0),
                each.number
            );
            let accuracy::RealLoop {
                floor_cycles, ideal_cycles, fastest_cycles, mean_cycles, ..
            } = each;
            println!(
                "{place:<44} {floor_cycles:>7.0} {ideal_cycles:>7.0} {fastest_cycles:>8.0} {mean_cycles:>7.0}"
            );
        }
    }
}

fn steps(shared: &Path) {
    let all = accuracy::steps(shared);
    for step in &all {
        let [real, predicted, elapsed] =
            [step.real_change, step.predicted_change, step.elapsed_change]
                .map(|share| 100.0 * share);
        println!(
            "{}: iteration {real:+.1}%, predicted {predicted:+.1}%; elapsed {elapsed:+.1}%",
            step.builds.join(" to ")
        );
        if let Some((rank, finding)) = step.foretelling() {
            let gain = finding.predicted_gain_share;
            println!(
                "  finding {rank}, {}: {:.1}% to {:.1}%",
                finding.rule,
                100.0 * gain.low,
                100.0 * gain.high
            );
        }
    }
    let error = mean_error(all.iter().map(|step| step.predicted_change - step.real_change));
    println!("mean error of the next build: {:.1} points", 100.0 * error);
    let mut pairs = accuracy::pairs(shared);
    pairs.sort_by(|one, other| other.1.abs().total_cmp(&one.1.abs()));
    let error = mean_error(pairs.iter().map(|(_, error)| *error));
    println!("{} ordered pairs of builds: mean error {:.1}%", pairs.len(), 100.0 * error);
    for ([earlier, later], error) in pairs.iter().take(8) {
        println!("  {later} like {earlier}: {:+.1}%", 100.0 * error);
    }
}

/// Both run the body of a real GEMM's main loop: llvm-mca for one wave, and the model for 4 to 16.
fn speed(shared: &Path, mca: Option<&Path>) -> Result<()> {
    const TRIPS: usize = 2000;
    let capture = Capture::open(&[shared.join("corpus/gfx950-triton")], &OpenOptions::default())?;
    let dispatch = &capture.dispatches()[0];
    let target: &Target = dispatch.target().target;
    let (rows, whole) = (dispatch.listing().rows(), dispatch.listing().code(target));
    let body: Vec<_> = whole.loop_instructions(0).into_iter().map(|row| &*rows[row].text).collect();
    let code = Code::from_lines(target, body.iter().copied());
    let instructions = (TRIPS * body.len()) as f64;
    let options = [&*format!("-iterations={TRIPS}"), "-summary-view"].map(str::to_owned);
    let run_theirs =
        |mca| run_mca(mca, target.name, &body.join("\n"), &options.each_ref().map(String::as_str));
    let theirs = mca
        .filter(|mca| run_theirs(mca).is_some())
        .map(|mca| instructions / least_seconds(|| run_theirs(mca)));
    for waves in [1, 2, 4] {
        let path: Vec<_> = (0..body.len() as u32).cycle().take(TRIPS * body.len()).collect();
        let launch = Launch {
            paths: vec![path],
            workgroups: vec![vec![0; 4]; waves],
            resident_workgroups: waves,
            lanes: 64,
            is_endless: true,
        };
        let time = least_seconds(|| {
            Workload::new(&code, &launch).run(&Conditions::ideal(target)).elapsed_cycles()
        });
        let ours = 4.0 * waves as f64 * instructions / time;
        let ratio = theirs
            .map(|theirs| format!(", {:.0} times llvm-mca's {:.2}", ours / theirs, theirs / 1e6));
        println!(
            "{waves} on each SIMD: {:.1} million instructions a second{}",
            ours / 1e6,
            ratio.unwrap_or_default()
        );
    }
    Ok(())
}
