//! Waves that outlast the decoder's logs, its 32-bit clocks and what was known when they began.

use wavelens_decode::Category::*;

use crate::*;

const LENGTH: i64 = 2400;

#[test]
fn a_gap_of_any_length_only_shifts_what_follows() {
    let run = |family, gap_before: i64, gap: i64| {
        let mut writer = started(family);
        for index in 0..LENGTH {
            let time = 200 + 40 * index + if index >= gap_before { gap } else { 0 };
            if index % 3 == 0 {
                writer.at(time).stall(PLACE);
            }
            writer.at(time + 12).issue(PLACE, Valu);
        }
        finish(writer).waves[0].timing()
    };
    for &family in Family::ALL {
        let plain = run(family, 0, 0);
        assert_eq!(plain.len(), LENGTH as usize);
        for gap in [(1 << 22) - 8000, (1 << 29) - 8000, 1 << 29, 1 << 31, (1 << 34) + 4] {
            for gap_before in [1, 63, 64, 100, 129] {
                let mut expected = plain.clone();
                expected[gap_before as usize..].iter_mut().for_each(|timing| timing.1 += gap);
                assert_eq!(run(family, gap_before, gap), expected, "{family} {gap} {gap_before}");
            }
        }
    }
}

#[test]
fn a_late_announcement_replaces_what_was_stitched_to_raw_addresses() {
    let lines =
        ["v_mfma_scale_f32_16x16x128_f8f6f4", "v_mov_b64 v[0:1], 0"].repeat(LENGTH as usize / 2);
    let range = CodeRange { id: 1, base: ENTRY - 0x100, size: 0x8000 };
    for &family in Family::ALL {
        let run = |code: &Listing| {
            let mut writer = started(family);
            (0..LENGTH).for_each(|index| _ = writer.at(200 + 40 * index).issue(PLACE, Valu));
            writer.load_code(range, true).end_wave(PLACE);
            decode(&writer.finish(), code).waves.remove(0).instructions
        };
        let mut code = Listing::new(Pc::new(1, 0x100), ["v_nop"; LENGTH as usize / 2]);
        let expected = run(&code);
        assert_eq!(expected[1].pc, Pc::new(1, 0x104), "{family}");
        code.add(Pc::new(0, ENTRY), &lines);
        assert_eq!(run(&code), expected, "{family}");
    }
}

#[test]
fn a_barrier_may_follow_any_number_of_immediates() {
    for immediates in 0..200 {
        let mut writer = started(Family::Gfx9);
        let mut categories =
            [vec![Valu; 50], vec![Immed; immediates], vec![Message, Immed, Smem, Smem]].concat();
        for (index, &category) in (0..).zip(&categories) {
            writer.at(200 + 4 * index).issue(PLACE, category);
            // It ends a block, so that the next finds the log almost full.
            if index == 49 {
                writer.shader_data(PLACE, 0);
            }
        }
        writer.at(9000).shader_data(PLACE, 0);
        let mut trace = writer.finish();
        trace.extend([0; 1024]);
        let wave = &decode(&trace, &Listing::default()).waves[0];
        categories.retain(|&category| category != Message);
        assert!(wave.instructions.iter().map(Instruction::category).eq(categories), "{immediates}");
    }
}
