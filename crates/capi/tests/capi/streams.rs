//! A dispatch that is cut from a stream decodes as it does in the whole trace.

use std::fs;
use std::path::Path;
use std::process::Command;

use wavelens_decode::tokens::{self, Field, Kind};
use wavelens_decode::write::TraceWriter;
use wavelens_decode::{Category, CodeRange, Family, Header, Pc, Place};
use wavelens_testkit::kernels::run;
use wavelens_testkit::listing::Listing;
use wavelens_testkit::shared;

use crate::lab::{Lab, capture, table};

/// For each wave: 1, its instructions, those without an address, and a digest of them all.
type Waves = Vec<Vec<u64>>;

/// The ends of chunks of at least `least_bytes`. A dispatch is never the last token of one, since a
/// cut must be longer than eight bytes.
fn chunk_ends(trace: &[u8], least_bytes: usize) -> Vec<usize> {
    let is_gfx9 = Header::read(trace).unwrap().family == Family::Gfx9;
    let mut ends = vec![if is_gfx9 { Header::BYTES } else { 0 }];
    let mut last_register_write = 0;
    for token in tokens::read(trace).unwrap().filter(|token| token.bit_offset() % 8 == 0) {
        let offset = token.bit_offset() as usize / 8;
        let earliest = (ends[ends.len() - 1] + least_bytes).max(last_register_write + 24);
        if (earliest..trace.len() - Header::BYTES).contains(&offset) {
            ends.push(offset);
        }
        if matches!(token.kind(), Kind::RegCs | Kind::RegCsPriv | Kind::RegInit) {
            last_register_write = offset;
        }
    }
    ends.retain(|&end| end > 0);
    ends
}

/// The waves of the whole trace, and of each cut.
fn cut(mut client: Command, listing: &Path, trace: &Path, ends: &[usize]) -> (Waves, Vec<Waves>) {
    let output = run(client.args([listing, trace]).args(ends.iter().map(usize::to_string)));
    let mut parts = output.split("cut\n").map(|part| sorted(table(part)));
    (parts.next().unwrap(), parts.collect())
}

fn sorted(mut waves: Waves) -> Waves {
    waves.sort();
    waves
}

fn reset_time(writer: &mut TraceWriter) {
    if writer.family() == Family::Gfx9 {
        writer.token(Kind::Misc, &[(Field::Type, 1)]);
    }
}

/// The stamps run ahead of the deltas, so each one corrects the clock.
fn stamp(writer: &mut TraceWriter, now: i64) {
    if writer.family() == Family::Gfx9 {
        writer.token(Kind::Timestamp, &[(Field::Value, 1_000_001 + now as u64 * 9 / 7)]);
    }
}

/// Dispatches of different lengths from code objects that come and go at one address.
fn written_stream(family: Family, dispatches: u64) -> (Listing, Vec<u8>) {
    let (mut listing, mut writer, mut time) = (Listing::default(), TraceWriter::new(family), 0);
    let mut later = |step: u64| {
        time += 4 * (1 + step as i64 % 3);
        time
    };
    let places = [0, 3, 5].map(|slot| Place { slot, ..Place::default() });
    for index in 0..dispatches {
        let code = CodeRange { id: 1 + index / 3, base: 0x7f00_0000_0000, size: 1 << 20 };
        if index % 3 == 0 {
            writer.unload_code(code.id - 1).load_code(code, false);
        }
        let kinds = [(Category::Valu, "v_nop"), (Category::Salu, "s_mov_b32 s0, 0")];
        let body: Vec<_> = (0..9 + index).map(|line| kinds[usize::from(line % 4 == 3)]).collect();
        let entry = Pc::new(code.id, 0x1000 * (1 + index));
        listing.add(entry, body.iter().map(|&(_, text)| text).chain(["s_endpgm"]));

        // Some dispatches come between a reset and its stamp.
        let (now, splits_reset) = (later(index), index % 2 == 1);
        reset_time(writer.at(now));
        if !splits_reset {
            stamp(&mut writer, now);
        }
        writer.dispatch(code.base + entry.address, [64, 1, 1], [1, 2]);
        if splits_reset {
            stamp(&mut writer, now);
        }
        places.iter().for_each(|&place| _ = writer.at(later(1)).start_wave(place));
        let now = later(0);
        reset_time(writer.at(now));
        stamp(&mut writer, now);
        for &(category, _) in &body {
            places.iter().for_each(|&place| _ = writer.at(later(0)).issue(place, category));
        }
        places.iter().for_each(|&place| _ = writer.at(later(index)).end_wave(place));
        writer.at(later(2)).partial_flush();
    }
    (listing, writer.finish())
}

#[test]
fn each_dispatch_of_a_written_stream_has_its_own_waves() {
    let lab = Lab::new("stream.c");
    for family in [Family::Gfx9, Family::Gfx12, Family::Mi400] {
        let (listing, trace) = written_stream(family, 20);
        let (listing, path) = (lab.listing(&listing), lab.file("stream.att", &trace));
        let runs =
            [(lab.client(), usize::MAX / 2), (lab.client(), 61), (lab.watched_client(), 700)];
        for (client, least_bytes) in runs {
            let (whole, cuts) = cut(client, &listing, &path, &chunk_ends(&trace, least_bytes));
            assert_eq!(cuts.len(), 20, "{family}");
            // After gfx9, the end of a wave counts as its `s_endpgm`.
            let shortest = 9 + u64::from(family != Family::Gfx9);
            for (waves, length) in cuts.iter().zip(shortest..) {
                let shapes: Vec<_> = waves.iter().map(|wave| (wave[1], wave[2])).collect();
                assert_eq!(shapes, [(length, 0); 3], "{family} in chunks of {least_bytes}");
            }
            assert_eq!(sorted(cuts.concat()), whole, "{family} in chunks of {least_bytes}");
        }
    }
}

#[test]
fn the_dispatches_of_real_captures_keep_their_waves() {
    let lab = Lab::new("stream.c");
    let gfx9 = ["gfx942-loads", "gfx950-gemm", "gfx950-pytorch", "gfx950-triton"];
    let gfx12 = ["gfx1200-gemm", "gfx1201-barriers", "gfx1201-many-waves", "gfx1201-pipes"];
    for name in [gfx9, gfx12].concat() {
        let Some(folder) = shared(&format!("corpus/{name}")) else { return };
        let (listing, paths) = capture(&folder);
        let (listing, mut matched) = (lab.listing(&listing), 0);
        for path in paths {
            let trace = fs::read(&path).unwrap();
            for ends in [Vec::new(), chunk_ends(&trace, 100 + trace.len() / 16)] {
                let (whole, cuts) = cut(lab.client(), &listing, &path, &ends);
                assert!(sorted(cuts.concat()) == whole, "{path:?} in {} chunks", ends.len() + 1);
                matched += whole.iter().map(|wave| wave[1] - wave[2]).sum::<u64>();
            }
        }
        assert!(matched > 0, "{name}");
    }
}
