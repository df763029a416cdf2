//! Makes a long path short, by leaving out iterations from the middle of one loop.

use rustc_hash::FxHashMap;
use wavelens_machine::Code;

/// Fewer iterations would not reach a steady state.
const LEAST_TRIPS: usize = 10;

/// The loop in whose own instructions a path takes most steps, judged by every few of them.
pub(super) fn busiest_loop(code: &Code, rows: &[u32]) -> Option<usize> {
    let mut steps = FxHashMap::<usize, usize>::default();
    let stride = (rows.len() / 4096) | 1;
    for number in rows.iter().step_by(stride).filter_map(|row| code.loop_of(*row as usize)) {
        *steps.entry(number).or_default() += 1;
    }
    steps.into_iter().max_by_key(|(number, steps)| (*steps, *number)).map(|(number, _)| number)
}

/// The trips to which visits of a loop are cut so that a path has about `steps`.
pub(super) fn trips_within(code: &Code, number: usize, steps: usize) -> usize {
    (steps / code.loops()[number].instruction_count.max(1)).max(LEAST_TRIPS)
}

/// Keeps the first `trips - 1` iterations of each visit and the last, up to `most` steps in all.
/// Also gives the iterations before and after, in the part that it looked at.
pub(super) fn shorten(
    code: &Code,
    rows: &[u32],
    (number, trips): (usize, usize),
    most: usize,
) -> (Vec<u32>, [u64; 2]) {
    let (mut kept, mut iterations) = (Vec::new(), [0; 2]);
    // The head may be an instruction that leaves no record.
    let is_inside = |row: &u32| code.is_in_loop(*row as usize, number);
    let head = rows.iter().copied().find(is_inside);
    let (mut trip, mut latest_start) = (0, 0);
    for (place, row) in rows.iter().enumerate() {
        if Some(*row) == head {
            let repeats = place > 0 && is_inside(&rows[place - 1]);
            trip = if repeats { trip + 1 } else { 1 };
            if trip > trips {
                kept.truncate(latest_start);
            }
            latest_start = kept.len();
            iterations = [iterations[0] + 1, iterations[1] + u64::from(trip <= trips)];
        }
        if kept.len() == most {
            break;
        }
        kept.push(*row);
    }
    (kept, iterations)
}

#[cfg(test)]
mod tests {
    use wavelens_machine::Target;

    use super::*;

    #[test]
    fn a_visit_keeps_its_first_iterations_and_its_last() {
        let lines = ["s_nop 0", "top:", "s_nop 1", "s_cbranch_scc1 top", "s_endpgm"];
        let code = Code::from_lines(Target::named("gfx942").unwrap(), lines);
        let rows = [vec![0], [1, 2].repeat(50), vec![3]].concat();
        assert_eq!(busiest_loop(&code, &rows), Some(0));
        assert_eq!(shorten(&code, &rows, (0, 3), 99), (vec![0, 1, 2, 1, 2, 1, 2, 3], [50, 3]));
    }
}
