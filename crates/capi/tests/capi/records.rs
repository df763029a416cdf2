//! What the records hold, and how they are batched and ordered.

use wavelens_decode::tokens::{Field, Kind};
use wavelens_decode::write::TraceWriter;
use wavelens_decode::{Category, CodeRange, Family, Pc, Place};
use wavelens_testkit::kernels::run;
use wavelens_testkit::listing::Listing;

use crate::lab::{Lab, from_hex};

const CODE: CodeRange = CodeRange { id: 5, base: 0x10_0000, size: 0x1_0000 };

fn dump(listing: &Listing, traces: &[&[u8]], timing: Option<&str>) -> String {
    let lab = Lab::new("dump.c");
    let paths = traces.iter().enumerate().map(|(index, it)| lab.file(&format!("{index}.att"), it));
    let timing = timing.map(|value| ("WAVELENS_TIMING", value));
    run(lab.client().arg(lab.listing(listing)).args(paths).envs(timing))
}

/// The lines that start with one of `starts`, joined by commas.
fn rows(dump: &str, starts: &[&str]) -> String {
    let is_wanted = |line: &&str| starts.iter().any(|start| line.starts_with(start));
    dump.lines().filter(is_wanted).collect::<Vec<_>>().join(", ")
}

#[test]
fn the_timing_variable_switches_the_worked_example_to_the_later_conventions() {
    let trace = from_hex(
        "11a00f0000000000 051810000000 051a00000000
         9001 03000400 5000 0d010000 2000 0d020000 1000 0a28 1000 0d020000
         2000 0a78 8000 0d030000 3000 0d020000 1000 0a78 5000 0600",
    );
    let listing = Listing::new(Pc::new(0, 0x1000), ["v_mov_b32 v0, 0", "s_barrier", "s_endpgm"]);
    let wave = |timing| rows(&dump(&listing, &[&trace], timing), &["wave", "inst", "state"]);
    assert_eq!(
        wave(None),
        "wave 100 212 0 0 0 16 0, \
         inst 6 120 8 12 0 4096, inst 9 136 44 44 0 4100, inst 11 180 0 12 0 4104, \
         state 1 20, state 4 8, state 2 8, state 3 44, state 2 0, state 3 12, state 1 20"
    );
    assert_eq!(
        wave(Some("0.2")),
        "wave 100 216 0 0 0 16 0, inst 6 120 8 12 0 4096, \
         inst 11 136 0 8 0 4100, inst 9 144 36 36 0 4100, inst 11 188 0 4 0 4104, \
         state 1 20, state 4 8, state 2 16, state 3 36, state 2 8, state 2 28"
    );
}

#[test]
fn packed_fields_read_back_through_the_header() {
    use Field::*;
    let mut writer = TraceWriter::new(Family::Gfx12);
    writer.load_code(CODE, true).dispatch(CODE.base + 0x100, [8, 4, 2], [3, 2 << 15 | 6 << 1 | 1]);
    writer.at(10).token(Kind::WaveStartExt, &[(Me, 1), (Pipe, 2), (Workgroup, 21)]);
    writer.at(20).token(Kind::ShaderData, &[(Slot, 4), (Value, 77), (Source, 1)]);
    writer.token(Kind::Event, &[(Id, 0x28), (BottomOfPipe, 1)]);
    let dump = dump(&Listing::default(), &[&writer.finish()], None);
    assert_eq!(rows(&dump, &["occupancy"]), "occupancy 10 1 1 2 1 21 0 0 0 0");
    assert!(rows(&dump, &["wave"]).ends_with(" 0 0 0 18 21"), "{dump}");
    assert_eq!(rows(&dump, &["dispatch"]), "dispatch 6 8 32 128 1024 8 4 2 5 256");
    assert_eq!(rows(&dump, &["event"]), "event 7 0 5 0, event 2 3 0 0");
}

/// A gfx9 trace with a wave that ends and one that does not, and with each kind of late record.
fn eventful_trace(announced: bool) -> Vec<u8> {
    let mut writer = TraceWriter::new(Family::Gfx9);
    let [first, second] = [0, 1].map(|slot| Place { slot, ..Place::default() });
    if announced {
        writer.load_code(CODE, true);
    }
    writer.dispatch(CODE.base + 0x100, [64, 1, 1], [0, 0]).at(40).real_time(1000);
    let hundred_megahertz = [(Field::Address, 0xc342), (Field::Data, 100_000 << 12 | 6)];
    writer.token(
        Kind::Reg,
        &[&hundred_megahertz[..], &[(Field::Type, 3), (Field::Write, 1)]].concat(),
    );
    writer.at(100).start_wave(first).start_wave(second).token(Kind::Perf, &[(Field::Counter0, 1)]);
    writer.at(120).issue(first, Category::Valu).at(140).issue(first, Category::Lds);
    writer.at(160).shader_data(first, 9).end_wave(first).at(200).lose_packets();
    writer.finish()
}

#[test]
fn records_come_in_the_vendors_order_and_some_only_once_in_a_call() {
    let (trace, listing) = (eventful_trace(true), Listing::new(Pc::new(5, 0x100), ["v_nop"]));
    let dump = dump(&listing, &[&trace, &trace, b"not a thread trace", &trace], None);
    let buffers: Vec<_> = dump.split("pull 1\n").skip(1).collect();
    let calls =
        |buffer| rows(buffer, &["call", "info", "frequency", "status"]).replace("call ", "");
    assert_eq!(
        buffers.iter().copied().map(calls).collect::<Vec<_>>(),
        [
            "0 0, 5 1, 10 1, 4 1, info 2, 3 1, 5 1, 1 3, 7 1, 6 1, 4 1, info 3, 3 1, 4 1, info 1, \
             8 1, frequency 100000000, 2 1",
            "5 1, 10 1, 3 1, 5 1, 1 3, 7 1, 6 1, 3 1, 4 1, info 1, 2 1",
            "status 4",
        ]
    );
    // An answer lasts for the call; a failure is asked about again.
    assert_eq!(rows(&dump, &["ask"]), "ask 5 256, ask 5 260, ask 5 260");
}

#[test]
fn raw_addresses_never_report_an_incomplete_stitch() {
    let dump = dump(&Listing::default(), &[&eventful_trace(false)], None);
    assert_eq!(rows(&dump, &["info"]), "info 3, info 1");
}

#[test]
fn long_lists_are_split_only_where_the_vendor_splits_them() {
    let trace = |family, double_buffered| {
        let mut writer =
            TraceWriter::with_header(family, &[(Field::DoubleBuffer, double_buffered)]);
        let place = Place { cu: 1, ..Place::default() };
        for step in 1..=65_540 {
            writer.at(400 * step).real_time(100 * step as u64).start_wave(place);
            writer.shader_data(place, 1).end_wave(place);
        }
        rows(&dump(&Listing::default(), &[&writer.finish()], None), &["call"]).replace("call ", "")
    };
    assert_eq!(trace(Family::Gfx9, 0), "0 0, 6 65536, 1 131080, 7 65540, 6 4");
    assert_eq!(trace(Family::Gfx12, 1), "0 0, 1 65536, 6 65536, 1 65536, 7 65536, 1 8, 7 4, 6 4");
}
