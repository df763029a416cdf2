//! Every figure here is worked out by hand, from the facts of the target.

mod edits;
mod floors;
mod issue;
mod paths;

use super::{Cause, Conditions, Launch, LikelyPaths, Workload};
use crate::{Code, Target};

const MFMA: &str = "v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], a[0:3]";
const LOAD: &str = "global_load_dwordx4 v[4:7], v0, s[0:1]";
const TRIPS: u32 = 10;

/// Statements are separated by semicolons, and `3 * ` repeats one.
fn code(gpu: &str, source: &str) -> Code {
    let lines = source.split(';').flat_map(|line| match line.split_once(" * ") {
        Some((count, line)) => vec![line; count.trim().parse().unwrap()],
        None => vec![line],
    });
    Code::from_lines(Target::named(gpu).unwrap(), lines)
}

fn looped(gpu: &str, body: &str) -> Code {
    code(gpu, &format!("top:; {body}; s_cbranch_scc1 top; s_endpgm"))
}

/// One workgroup of so many waves.
fn workload(code: &Code, waves: usize) -> Workload<'_> {
    let path = LikelyPaths::new(code).path(0, |_| [TRIPS; 2], false, |_| true, usize::MAX);
    let (workgroups, lanes) = (vec![vec![0; waves]], *code.target().wave_size);
    Workload::new(
        code,
        &Launch { paths: vec![path], workgroups, resident_workgroups: 1, lanes, is_endless: true },
    )
}

fn ideal(code: &Code) -> Conditions {
    Conditions { has_ideal_fetch: true, ..Conditions::ideal(code.target()) }
}

fn iteration(workload: &Workload<'_>, conditions: &Conditions) -> f64 {
    workload.run(conditions).loops()[&0].mean_iteration_cycles()
}

/// When a lone wave issues its last instruction, and the cause of that one's longest delay.
fn last(gpu: &str, source: &str) -> (u64, Option<Cause>) {
    let code = code(gpu, source);
    let last = workload(&code, 1).run(&ideal(&code)).issues(0).last().unwrap();
    let longest =
        last.delays.into_iter().filter(|(_, cycles)| *cycles > 0).max_by_key(|(_, cycles)| *cycles);
    (last.cycle, longest.map(|(cause, _)| cause))
}
