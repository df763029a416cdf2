//! The options of `stats`, on a stats file of our own.

use std::fs;
use std::process::Stdio;

use crate::support::*;

fn on(content: &str, options: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    stats(write(&folder.path().join("stats_ui_output_agent_1_dispatch_4.csv"), content), options)
}

#[test]
fn a_table_ranks_rows_and_says_what_it_left_out() {
    let run = on(STATS, "--top 1");
    assert!(
        run.says("98.7% 2 1,200 600.0 1,200 0 0x1008 s_waitcnt lgkmcnt(0) k.hip:3 > wait.h:7"),
        "{}",
        run.out
    );
    assert!(run.says("Left out: 2 more instructions, with 1.3% of the latency"));
    assert!(on(STATS, "--top 1 --sort idle").says("s_load_dword"));
}

#[test]
fn a_line_has_its_own_cost_and_that_of_what_was_inlined_there() {
    let expected = r#""Dispatch","Kernel","File","Line","Hitcount","Latency","Stall","Idle","InclusiveLatency","Partial"
4,"demo()","/inc/wait.h",7,2,1200,1200,0,1200,false
4,"demo()","/a,b/k.hip",3,2,8,0,20,1208,false
4,"demo()","/a,b/k.hip",9,2,8,0,4,8,false
"#;
    assert_eq!(on(STATS, "--by line --format csv").out, expected);
}

#[test]
fn every_grouping_adds_up_to_the_kernel() {
    for by in ["instruction", "line", "function", "category", "kernel"] {
        let json = on(STATS, &format!("--by {by} --format json")).json();
        let rows = json["dispatches"][0]["kernels"][0]["rows"].as_array().unwrap();
        assert_eq!(
            rows.iter().map(|row| row["total_latency_cycles"].as_u64().unwrap()).sum::<u64>(),
            1216
        );
        assert_eq!(
            (&json["schema"], &json["schema_version"]),
            (&"wavelens.stats".into(), &1.into())
        );
        assert!(on(STATS, &format!("--by {by}")).says("total"));
    }
}

#[test]
fn around_lists_neighbours_in_program_order() {
    for address in ["0x100c", "4108", "2:0x100e"] {
        let json = on(STATS, &format!("--around {address} --top 3 --format json")).json();
        let rows = json["dispatches"][0]["kernels"][0]["rows"].as_array().unwrap();
        assert_eq!(rows.iter().map(|row| &row["address"]).collect::<Vec<_>>(), [4104, 4108, 4112]);
    }
    assert_eq!(on(STATS, "--around 0x9000").code, 1);
}

#[test]
fn a_selection_that_finds_nothing_names_what_there_is() {
    assert!(
        ["demo(", "_Z4", "^d.mo"]
            .iter()
            .all(|pattern| on(STATS, &format!("--kernel {pattern}")).code == 0)
    );
    let (kernel, dispatch) = (on(STATS, "--kernel gemm"), on(STATS, "--dispatch 9"));
    assert_eq!((kernel.code, dispatch.code), (1, 1));
    assert!(kernel.err.contains("demo()") && dispatch.err.contains("has 4"));
}

#[test]
fn bad_usage_is_2() {
    for options in
        ["--by nothing", "--threads 0", "--timing 0.3", "--around zz", "--around 1 --by line"]
    {
        assert_eq!(on(STATS, options).code, 2, "{options}");
    }
}

#[test]
fn a_name_stays_text() {
    let content = STATS.replace("demo()", "=SUM(\x1b[2J\"x\")");
    assert!(on(&content, "").says(r#"=SUM(\u{1b}[2J"x")"#));
    assert!(on(&content, "--format csv").out.contains(r#","'=SUM(\u{1b}[2J""x"")""#));
}

#[test]
fn a_failure_keeps_the_old_output_file() {
    let folder = tempfile::tempdir().unwrap();
    let run = |input: &str| {
        write(&folder.path().join("in.csv"), input);
        finish(
            command()
                .args(["stats", "in.csv", "--format", "csv", "-o", "out"])
                .current_dir(&folder),
        )
        .code
    };
    assert_eq!((run(STATS), run("nonsense")), (0, 1));
    assert_eq!(fs::read_to_string(folder.path().join("out")).unwrap(), STATS);
    assert_eq!(files(folder.path(), "").len(), 2);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = finish(command().args(["completions", "bash"]).stdout(Stdio::from(writer)));
    assert_eq!((run.code, &*run.err), (0, ""));
    assert!(wavelens("completions", "bash", "").says("--code-object"));
}

#[test]
fn one_large_trace_gives_the_same_results_on_any_number_of_threads() {
    use wavelens_analysis::decode::Family;
    use wavelens_testkit::simulate::{Simulation, loop_kernel};
    let (folder, simulation) =
        (tempfile::tempdir().unwrap(), Simulation::new(Family::Gfx9, loop_kernel(), 10));
    let trace = simulation.trace();
    write(&folder.path().join("stats.csv"), simulation.listing.to_csv("k"));
    write(
        &folder.path().join("se0.att"),
        [&trace[..8], &trace[8..].repeat(6_500_000 / trace.len())].concat(),
    );
    for (name, options) in [("info", ""), ("explain", "")] {
        let [one, two] = [1, 2].map(|threads| {
            wavelens(name, folder.path(), &format!("--format json --threads {threads} {options}"))
        });
        assert!(one.code == 0 && one.out == two.out, "{name}: {}", one.err);
    }
}
