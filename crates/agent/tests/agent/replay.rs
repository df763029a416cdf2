use std::path::Path;

use wavelens_agent::{Agent, Error, Options, to_text};
use wavelens_testkit::{checkout, shared};

fn replaying(capture: &Path) -> Result<Agent, Error> {
    let mut options = Options::default();
    options.replay = Some(capture.into());
    Agent::new(options)
}

fn figures(agent: &mut Agent) -> Vec<(String, u64, u64)> {
    let profiles = agent.loop_until_dispatch_data(|| {}).unwrap().into_iter();
    profiles
        .map(|profile| (profile.instruction, profile.hit_count, profile.total_latency))
        .collect()
}

#[test]
fn real_captures_give_the_figures_of_stats() {
    for name in ["gfx942-loads", "gfx950-counters", "gfx950-triton"] {
        let Some(capture) = shared(&format!("corpus/{name}")) else { return };
        assert_eq!(
            figures(&mut replaying(&capture).unwrap()),
            crate::stats_of(&capture, 0),
            "{name}"
        );
    }
}

#[test]
fn dispatches_come_in_turn_until_a_reset() {
    let examples = checkout().join("examples");
    let mut agent = replaying(&examples).unwrap();
    let [first, second] = [0, 1].map(|index| crate::stats_of(&examples, index));
    assert_ne!(first, second);
    assert_eq!(figures(&mut agent), first);
    agent.reset();
    assert_eq!([figures(&mut agent), figures(&mut agent)], [first, second]);
}

#[test]
fn the_cpp_header_prints_what_rust_prints() {
    let example = checkout().join("examples/gemm-tuned");
    let settings = [("WAVELENS_AGENT_REPLAY", example.to_str().unwrap())];
    let Some(output) = crate::lab::run("automatic", &settings, "profile\n+") else { return };
    let profiles = replaying(&example).unwrap().loop_until_dispatch_data(|| {}).unwrap();
    assert_eq!(output, to_text(&profiles) + "dispatched 1, synchronized 0\n");
}

#[test]
fn a_capture_with_no_good_trace_is_an_error() {
    assert!(replaying(Path::new("/absent")).err().unwrap().to_string().contains("/absent"));
    let Some(capture) = shared("corpus/gfx950-no-waves") else { return };
    let error = replaying(&capture).unwrap().loop_until_dispatch_data(|| {}).unwrap_err();
    assert!(error.to_string().contains("in 1 of 1, no wave ran"), "{error}");
}
