use crate::lab::{GOOD, run};

const SHORT_TIMEOUT: (&str, &str) = ("WAVELENS_AGENT_TIMEOUT_MS", "300");

fn good_after(attempts: u32) -> String {
    format!("{GOOD}dispatched {attempts}, synchronized {attempts}\n")
}

#[test]
fn every_form_of_the_callback_gets_through_every_kind_of_bad_trace() {
    for form in ["A", "B", "C", "D"] {
        // Form A has no flags, so there a full buffer shows only in the trace.
        let (overflowed, delay) = if form == "A" { ("lossy", 0) } else { ("good", 50) };
        let script = format!(
            "runtime
            launch 1 gemm
            profile
            +load 1 object; launch 1 empty
            +launch 1 header
            +launch 1 no-waves 0 {delay}
            +launch 1 garbage
            +launch 1 lossy
            +launch 1 {overflowed} 2
            +launch 1 {overflowed} 4
            +launch 1 raw
            +launch 1 stranger
            +launch 1001 lossy; launch 1 good 0 {delay}; launch 1 gemm"
        );
        let Some(output) = run("automatic", &[("DOUBLE_FORM", form)], &script) else { return };
        assert_eq!(output, good_after(10) + "finalized\n", "form {form}");
    }
}

#[test]
fn code_comes_from_files_too_and_outlives_its_unload() {
    let script = "runtime\nprofile\n+load-file 1 $/object; launch 1 good 0 50; unload 1\nprofile\n+launch 1 good";
    let Some(output) = run("automatic", &[("WAVELENS_AGENT_ATTEMPTS", "2")], script) else {
        return;
    };
    let later = output.strip_prefix(&good_after(1)).expect(&output);
    assert!(later.contains("in 2 of 2, the kernel's code object was never announced"), "{later}");
}

#[test]
fn the_figures_and_the_saved_folder_agree_with_stats() {
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("kept here");
    let settings = [("WAVELENS_AGENT_SAVE", saved.to_str().unwrap())];
    let script = "runtime\nload 1 gemm-object\nprofile\n+launch 1 gemm";
    let Some(output) = run("automatic", &settings, script) else { return };
    let stats = crate::stats_of(&saved, 0);
    assert_eq!(
        stats,
        crate::stats_of(&wavelens_testkit::checkout().join("examples/gemm-naive"), 0)
    );
    assert_eq!(output.lines().take_while(|line| !line.is_empty()).count(), stats.len());
    for (line, (text, hits, latency)) in output.lines().zip(stats) {
        assert!(line.starts_with(&format!("'{text}', totalLatency: {latency},")), "{line}");
        assert!(line.contains(&format!("hitcount: {hits},")), "{line}");
    }
}

#[test]
fn retries_and_waits_are_bounded() {
    let settings = [SHORT_TIMEOUT, ("WAVELENS_AGENT_ATTEMPTS", "5")];
    let script = "runtime\nprofile\n+launch 1\nprofile\n+launch 1\nprofile\n+";
    let Some(output) = run("automatic", &settings, script) else { return };
    assert!(output.contains("in 3 of 3, no trace data came in time"), "{output}");
    assert!(output.contains("launches none") && output.contains("dispatched 1,"), "{output}");

    let output =
        run("automatic", &settings[1..], "runtime\nprofile\n+launch 1 lossy\n+launch 1 header")
            .unwrap();
    assert!(
        output.contains("in 4 of 5, no wave ran")
            && output.contains("in 1 of 5, trace data was lost"),
        "{output}"
    );
}

#[test]
fn data_of_an_abandoned_attempt_is_not_taken_for_the_next() {
    let script = "runtime\nload 1 object
        profile\n+launch 1 lossy 0 100; reset
        profile\n+launch 1 lossy 0 100; throw
        profile\n+launch 1 good 0 400";
    let Some(output) = run("automatic", &[], script) else { return };
    assert!(output.starts_with("error: the agent was reset"), "{output}");
    assert!(
        output.contains("error: thrown by the program\n") && output.contains(&good_after(1)),
        "{output}"
    );

    let late = "runtime\nload 1 object\nprofile\n+launch 1 good 0 4500\n+launch 1\n+launch 1 good";
    let output = run("automatic", &[("WAVELENS_AGENT_TIMEOUT_MS", "3000")], late).unwrap();
    assert!(output.starts_with(&good_after(3)), "{output}");
}

#[test]
fn a_start_after_the_first_hip_call_is_named() {
    let Some(output) = run("manual", &[SHORT_TIMEOUT], "runtime\nprofile\n+launch 1 good") else {
        return;
    };
    assert!(output.contains("started after the program's first HIP call"), "{output}");
}

#[test]
fn an_exported_rocprofiler_configure_starts_it_too() {
    let script = "runtime\nload 1 object\nprofile\n+launch 1 good";
    let Some(output) = run("exporting", &[], script) else { return };
    assert_eq!(output, good_after(1) + "finalized\n");
}

#[test]
fn a_disabled_agent_dispatches_once_and_says_why() {
    let cases = [
        ("exporting", ("DOUBLE_PRIORITY", "1"), "runtime", "came first"),
        ("manual", ("DOUBLE_MAJOR", "1"), "other-tool", "started already"),
        ("automatic", ("DOUBLE_MAJOR", "0"), "runtime", "too old"),
        ("automatic", ("DOUBLE_REFUSE", "1"), "runtime", "refused thread trace"),
        ("automatic", ("WAVELENS_AGENT", "0"), "runtime", "switched off"),
    ];
    for (build, setting, first, reason) in cases {
        let Some(output) =
            run(build, &[setting], &format!("{first}\nstart\nprofile\n+launch 1 good"))
        else {
            return;
        };
        let (said, rest) = output.split_once('\n').unwrap();
        assert!(
            said.contains(reason) && rest.starts_with("\ndispatched 1, synchronized 1\n"),
            "{output}"
        );
    }
}

#[test]
fn other_failures_are_errors_that_say_so() {
    let cases = [
        (("DOUBLE_FORM", "E"), "", "unknown form"),
        (("DOUBLE_FORM", "A"), "hip-fails 700", "hipDeviceSynchronize failed with error 700"),
        (("WAVELENS_LLVM", "/absent"), "", "/absent"),
        (("WAVELENS_AGENT_ATTEMPTS", "many"), "", "must be a whole number"),
        (("WAVELENS_AGENT_SAVE", "/dev/null/folder"), "", "could not be saved"),
    ];
    for (setting, first, cause) in cases {
        let script = format!("runtime\nload 1 object\n{first}\nprofile\n+launch 1 good");
        let Some(output) = run("automatic", &[setting], &script) else { return };
        assert!(output.starts_with("error: ") && output.contains(cause), "{output}");
    }
}

#[test]
fn the_unit_is_a_setting_and_the_simd_suits_the_gpu() {
    let (gfx9, rdna) = (("DOUBLE_GFX", "90500"), ("DOUBLE_GFX", "110000"));
    let (unit, simd) = (("WAVELENS_AGENT_CU", "5"), ("WAVELENS_AGENT_SIMD", "2"));
    for (settings, expected) in [
        (&[gfx9][..], "cu 1\nsimd 15\n"),
        (&[rdna], "cu 1\nsimd 0\n"),
        (&[gfx9, unit, simd], "cu 5\nsimd 4\n"),
        (&[rdna, unit, simd], "cu 5\nsimd 2\n"),
    ] {
        for build in ["automatic", "exporting"] {
            let Some(output) = run(build, settings, "runtime") else { return };
            assert!(output.starts_with(expected), "{build}: {output}");
        }
    }
}

/// It runs inside other people's programs. Tests are built with the features of the workspace.
#[test]
fn the_library_holds_no_thread_pool() {
    let Some(nm) = wavelens_testkit::program(&["nm"]) else { return };
    let library = std::env::current_exe().unwrap().with_file_name("libwavelens_agent.so");
    let symbols = wavelens_testkit::kernels::run(std::process::Command::new(nm).arg(library));
    assert!(symbols.contains("wavelens_analysis"));
    assert_eq!(symbols.lines().find(|symbol| symbol.contains("rayon")), None);
}
