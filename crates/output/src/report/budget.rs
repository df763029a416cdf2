//! Shares the room of one file among the engines of all dispatches.

use wavelens_analysis::Dispatch;

/// The instructions of each engine.
pub(super) fn instructions(dispatch: &Dispatch) -> impl Iterator<Item = u64> {
    dispatch.profile().engines.iter().map(|engine| engine.counts.instructions)
}

/// For each dispatch, the instructions that each of its engines may put in the file.
pub(super) fn share(dispatches: &[&Dispatch], room: u64) -> Vec<Vec<u64>> {
    let level = level(dispatches.iter().flat_map(|each| instructions(each)).collect(), room);
    dispatches.iter().map(|each| instructions(each).map(|own| own.min(level)).collect()).collect()
}

/// The most that each may have, if those who want less leave their rest to the others.
pub(super) fn level(mut wants: Vec<u64>, mut room: u64) -> u64 {
    wants.sort_unstable();
    for (sharers, want) in (1..=wants.len() as u64).rev().zip(wants) {
        if want > room / sharers {
            return room / sharers;
        }
        room -= want;
    }
    u64::MAX
}

#[cfg(test)]
mod tests {
    use super::level;

    #[test]
    fn small_engines_stay_whole_and_large_ones_share_the_rest() {
        assert_eq!(level(vec![500, 10, 0, 900], 110), 50);
        assert_eq!(level(vec![500, 10], 510), u64::MAX);
        assert_eq!(level(vec![500, 10], 0), 0);
    }
}
