//! How often the loops of a kernel without a trace go round.

use wavelens_machine::Code;

/// Trips of an innermost loop where nothing tells, and the most that are run.
const USUAL: u32 = 32;
const MOST: u32 = 66;
/// Three iterations are the fewest that have one between the first and the last.
const LEAST: u32 = 3;
/// The trips of a loop's first visit and of its later ones, by how many levels of loops it holds.
/// The outermost levels repeat only once, or a nest's path would double with each.
const AROUND: [[u32; 2]; 3] = [[LEAST; 2], [2; 2], [2, 1]];

pub(super) struct Trips {
    /// Those of every innermost loop.
    pub innermost: u32,
    /// The levels of loops within each loop.
    heights: Vec<usize>,
}

impl Trips {
    /// As near to `wanted` as a path of about `steps` instructions allows.
    pub(super) fn new(code: &Code, wanted: Option<f64>, steps: usize) -> Trips {
        let mut heights = vec![0; code.loops().len()];
        for (number, each) in code.loops().iter().enumerate().rev() {
            if let Some(parent) = each.parent {
                heights[parent] = heights[parent].max(heights[number] + 1);
            }
        }
        let steps_a_trip = |number: usize| {
            let visits = code.loops_outwards(Some(number)).skip(1).zip(AROUND);
            let visits: u32 = visits.map(|(_, [first, _])| first).product();
            code.loops()[number].instruction_count * visits as usize
        };
        let all: usize = (0..heights.len()).filter(|it| heights[*it] == 0).map(steps_a_trip).sum();
        let wanted = wanted.map_or(USUAL, |trips| trips.round() as u32);
        Trips { innermost: wanted.min((steps / all.max(1)) as u32).clamp(LEAST, MOST), heights }
    }

    pub(super) fn of(&self, number: usize) -> [u32; 2] {
        match self.heights[number].checked_sub(1) {
            None => [self.innermost; 2],
            Some(level) => AROUND[level.min(AROUND.len() - 1)],
        }
    }

    pub(super) fn is_innermost(&self, number: usize) -> bool {
        self.heights[number] == 0
    }
}

/// The innermost loop that ran most instructions by `hits`, with its trips for each wave.
pub(super) fn counted(code: &Code, entry: usize, hits: &[u64]) -> Option<(usize, f64)> {
    // Traces leave silent instructions out.
    let passes = |row: usize| {
        let block = code.blocks()[code.block_of(row)].instructions.clone();
        hits.get(block)?.iter().max().map(|hits| *hits as f64).filter(|hits| *hits > 0.0)
    };
    let innermost = code.loops().iter().enumerate().filter(|(_, each)| each.nested.len() == 1);
    let ran = innermost.filter_map(|(number, each)| Some((number, each, passes(each.header)?)));
    let steps = |it: &(usize, &wavelens_machine::Loop, f64)| it.2 * it.1.instruction_count as f64;
    let (number, each, iterations) =
        ran.max_by(|one, other| steps(one).total_cmp(&steps(other)))?;
    let around = each.parent.map_or(entry, |parent| code.loops()[parent].header);
    Some((number, iterations / passes(around)?))
}
