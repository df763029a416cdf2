//! rocprofv3's formulas, on waves with known answers.

use wavelens_analysis::Tally;
use wavelens_analysis::decode::{Category, Instruction, Pc, Wave};

#[test]
fn idle_time_counts_from_the_latest_end_of_a_matched_instruction() {
    let (first, far) = (Pc::new(1, 0x100), Pc::new(1, 0x9000));
    let instructions = [
        Instruction::new(Category::Valu, 110, 4, 40, first),
        Instruction::new(Category::Salu, 120, 0, 4, far),
        Instruction::new(Category::Salu, 160, 0, 8, Pc::UNKNOWN),
        Instruction::new(Category::Salu, 170, 2, 6, far),
    ];
    let mut wave = Wave::default();
    (wave.begin, wave.instructions) = (100, &instructions);
    let mut tally = Tally::default();
    tally.add(&wave);
    let figures = |tally: &Tally| -> Vec<_> {
        tally
            .by_address()
            .into_iter()
            .map(|(pc, cost)| (pc, [cost.hits, cost.latency, cost.stall, cost.idle]))
            .collect()
    };
    assert_eq!(figures(&tally), [(first, [1, 40, 4, 10]), (far, [2, 10, 2, 20])]);
    assert_eq!((tally.unmatched().latency, tally.total().latency), (8, 58));

    tally.merge(&tally.clone());
    assert_eq!(figures(&tally), [(first, [2, 80, 8, 20]), (far, [4, 20, 4, 40])]);
}
