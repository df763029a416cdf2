//! The short cuts and the vector code give what the plain rules give.

use wavelens_testkit::decode as outer;
use wavelens_testkit::listing::Listing;
use wavelens_testkit::random;
use wavelens_testkit::simulate::{Simulation, loop_kernel};

use crate::path::{PATH, Path};
use crate::write::TraceWriter;
use crate::{Category, Code, Decoder, Family, Line, Options, Pc, Place, Timing};

pub(super) struct ListedCode<'a>(pub(super) &'a Listing);

impl Code for ListedCode<'_> {
    fn line(&mut self, pc: Pc) -> Option<Line<'_>> {
        let (text, size) = self.0.0.get(&outer::Pc::new(pc.code_object, pc.address))?;
        Some(Line { text, size: *size })
    }
}

fn assert_paths_agree(trace: &[u8], listing: &Listing, timing: Timing, name: &str) {
    let mut decoder = Decoder::new(Options { timing, ..Options::default() });
    let [fastest, portable, full] = [Path::Fastest, Path::Portable, Path::FullRules].map(|path| {
        PATH.set(path);
        let mut records = Vec::new();
        let mut sink = |record: crate::Record<'_>| records.push(format!("{record:?}"));
        decoder.decode(trace, &mut ListedCode(listing), &mut sink).unwrap();
        records
    });
    assert!(!full.is_empty(), "{name}");
    for (path, records) in [(Path::Fastest, fastest), (Path::Portable, portable)] {
        assert_eq!(records.len(), full.len(), "{name} {path:?}");
        for (record, expected) in records.iter().zip(&full) {
            let difference = record.split(", ").zip(expected.split(", ")).find(|(a, b)| a != b);
            assert!(record == expected, "{name} {path:?}: {difference:?}");
        }
    }
}

#[test]
fn on_random_traces() {
    for &family in outer::Family::ALL {
        for seed in 0..400 {
            let trace = random::trace(family, seed);
            let timing = [Timing::V0_1, Timing::V0_2][seed as usize % 2];
            assert_paths_agree(&trace.bytes, &trace.listing, timing, &format!("{family} {seed}"));
        }
    }
}

#[test]
fn on_long_traces_with_and_without_damage() {
    let mut random = fastrand::Rng::with_seed(1);
    for &family in outer::Family::ALL {
        let simulation = Simulation::new(family, loop_kernel(), 60);
        let mut trace = simulation.trace();
        for round in 0..8 {
            assert_paths_agree(
                &trace,
                &simulation.listing,
                Timing::V0_1,
                &format!("{family} {round}"),
            );
            for _ in 0..1 << round {
                let offset = random.usize(8..trace.len());
                trace[offset] = random.u8(..);
            }
        }
    }
}

#[test]
fn on_vector_tokens_that_name_an_unused_entry_of_the_recency_list() {
    let mut random = fastrand::Rng::with_seed(2);
    let place = |slot| Place { slot, ..Place::default() };
    for round in 0..200 {
        let mut writer = TraceWriter::new(Family::Mi400);
        for slot in (0..7).chain([31]) {
            writer.start_wave(place(slot));
        }
        let mut trace = Vec::new();
        for _ in 0..40 {
            match random.u8(..8) {
                0 => trace.extend(writer.issue_opcode(place(random.u8(..7)), 10).take_bytes()),
                _ => trace.extend(writer.take_bytes().into_iter().chain([random.u8(..) << 4 | 3])),
            }
        }
        trace.extend([0; 64]);
        assert_paths_agree(&trace, &Listing::default(), Timing::V0_1, &format!("round {round}"));
    }
}

#[test]
fn on_waves_that_are_stitched_early_and_then_replay() {
    // A replay stretches the load on gfx9, and takes back the no-ops on MI400.
    let mut lines = vec![
        ("s_load_dword s0, s[0:1], 0x0", Category::Smem),
        ("v_mfma_scale_f32_16x16x128_f8f6f4", Category::Valu),
    ];
    lines
        .extend([("s_nop 0", Category::Immed), ("v_mov_b64 v[0:1], 0", Category::Valu)].repeat(40));
    lines.extend([("s_nop 0", Category::Immed); 1400]);
    let listing = Listing::new(outer::Pc::new(0, 0x1000), lines.iter().map(|(text, _)| text));
    let place = Place::default();
    for (family, replay) in [(Family::Gfx9, 19), (Family::Mi400, 79)] {
        let mut writer = TraceWriter::new(family);
        writer.dispatch(0x1000, [64, 1, 1], [0, 0]).at(100).start_wave(place);
        for (index, &(_, category)) in (0..1400).zip(&lines) {
            // Immediates alone would close a log of gfx9.
            let category =
                if family == Family::Gfx9 && index > 81 { Category::Valu } else { category };
            writer.at(200 + 16 * index).issue(place, category);
        }
        writer
            .at(30_000)
            .issue_opcode(place, replay)
            .at(30_100)
            .issue(place, Category::Immed)
            .end_wave(place);
        assert_paths_agree(&writer.finish(), &listing, Timing::V0_1, &format!("{family}"));
    }
}
