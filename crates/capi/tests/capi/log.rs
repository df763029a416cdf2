//! `SQTT_LOGGING`.

use wavelens_decode::tokens::{Field, Kind};
use wavelens_decode::write::TraceWriter;
use wavelens_decode::{Category, Family, Place};
use wavelens_testkit::kernels::run;

use crate::lab::{Lab, from_hex};

/// What the library printed. The client's own lines start with a letter.
fn log(lab: &Lab, trace: &[u8], setting: Option<&str>) -> Vec<String> {
    let files = [lab.file("empty.csv", ""), lab.file("a.att", trace)];
    let output = run(lab.client().args(files).envs(setting.map(|value| ("SQTT_LOGGING", value))));
    output.lines().filter(|line| line.starts_with(char::is_numeric)).map(String::from).collect()
}

#[test]
fn the_stream_of_amds_scenario_gives_its_three_lines_only_when_asked() {
    let lab = Lab::new("dump.c");
    let trace = [from_hex("9102000000000000 d10064 0d0c"), vec![0; 16]].concat();
    let expected = [
        "0 HEADER - TT Version:5DWGP:0 DSIMD:0 DSA:0 NSA:0 UCF:0DPRate:0 WSM:0",
        "1 MISC - raw:0xc0d6400d1",
        "1 IMMEDONE - wid:3",
    ];
    assert_eq!(log(&lab, &trace, Some("1")), expected);
    assert!(log(&lab, &trace, Some("0")).is_empty() && log(&lab, &trace, None).is_empty());
}

#[test]
fn every_logged_token_has_the_vendors_wording() {
    let (mut writer, place) =
        (TraceWriter::new(Family::Gfx11), Place { cu: 130, simd: 1, slot: 3 });
    writer.token(Kind::Misc, &[(Field::Delta, 2)]);
    writer.token(Kind::Reg, &[(Field::Pipe, 2), (Field::Address, 0xc), (Field::Data, 0xab)]);
    writer.token(Kind::RegInit, &[(Field::Type, 2), (Field::Data, 0x11)]);
    writer.at(10).start_wave(place).at(20).issue(place, Category::Valu).stall(place);
    writer.at(30).computed_jump(place, 0x1000).shader_data(place, 0xbeef);
    writer.at(40).token(Kind::ImmedMask, &[(Field::Mask, 0x18)]);
    writer.at(50).end_wave(place).partial_flush();
    let expected = [
        "0 HEADER - TT Version:3 NWGP:0 DWGP:0 DSIMD:0 DSA:0 NSA:0 UCF:0DPRate:1 WSM:0",
        "2 MISC - tm:2 fields:0x0",
        "2 REG_WRITE - pipe:2 addr:0xc data:0xab",
        "2 REG_INIT - pipe:0 type:2 data:0x11",
        "10 WAVE_START - wgp:2 simd:1 wid:3 sa:1 me:0 pipe:0",
        "20 VALU - wid:3",
        "20 WAVERDY - mask:0x8",
        "30 INST - wid:3 inst:5 w64:0",
        "30 NEW_PC - w:3 0x400 0x1000",
        "30 SHADER_DATA - cu:130 simd:1 wave:3 data:0xbeef",
        "40 IMMED - mask:0x18",
        "50 WAVE_END - wgp:2 simd:1 wid:3 sa:1",
        "50 EVENT - me:0 pipe:0 type:0 id:7",
    ];
    assert_eq!(log(&Lab::new("dump.c"), &writer.finish(), Some("yes")), expected);
}
