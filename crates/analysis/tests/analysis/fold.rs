//! A fold sees the same from raw traces as from JSON.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use wavelens_analysis::decode::{Pc, Record};
use wavelens_analysis::{Capture, Fold, IssueKind, ListedWave, OpenOptions};
use wavelens_testkit::shared;

/// Everything that was delivered, in words, by kind.
#[derive(Debug, Default, PartialEq)]
struct Log(BTreeMap<&'static str, Vec<String>>);

impl Log {
    fn add(&mut self, kind: &'static str, lines: impl IntoIterator<Item = String>) {
        self.0.entry(kind).or_default().extend(lines);
    }
}

impl Fold for Log {
    fn wave(&mut self, wave: &ListedWave<'_>) {
        let steps: Vec<_> = wave.steps().collect();
        let outline = (wave.place, wave.entry, wave.begin, wave.end, wave.complete);
        self.add("wave", [format!("{outline:?} {steps:?} {:?}", wave.timeline)]);
    }

    fn record(&mut self, record: Record<'_>) {
        match record {
            Record::Occupancy(all) => self.add(
                "occupancy",
                all.iter().map(|one| format!("{:?}", (one.time, one.place, one.start, one.entry))),
            ),
            Record::Counters(all) => self.add("counters", all.iter().map(|one| format!("{one:?}"))),
            Record::RealTime(all) => {
                self.add("real time", all.iter().map(|one| format!("{one:?}")))
            }
            Record::ShaderData(all) => {
                self.add("shader data", all.iter().map(|one| format!("{one:?}")))
            }
            Record::OtherSimd(all) => {
                self.add("other SIMD", all.iter().map(|one| format!("{one:?}")))
            }
            Record::Dispatch(one) => self.add("launch", [format!("{:?}", one.workgroup_size)]),
            _ => {}
        }
    }
}

fn open(path: &Path) -> Capture {
    Capture::open(&[path], &OpenOptions::default()).unwrap()
}

#[test]
fn raw_traces_and_json_deliver_the_same_records() {
    for (name, ui) in
        [("gfx942-loads", "20605_dispatch_6"), ("gfx950-counters", "32617_dispatch_3")]
    {
        let Some(folder) = shared(&format!("corpus/{name}")) else { return };
        let [raw, json] =
            [folder.clone(), folder.join(format!("ui_output_agent_{ui}"))].map(|path| {
                let mut log =
                    open(&path).dispatches()[0].fold(|_| Log::default(), |log| log).value.remove(0);
                log.0.remove("launch");
                log.0.values_mut().for_each(|lines| lines.sort());
                log
            });
        assert_eq!(raw.0.len(), 3, "{name}: {:?}", raw.0.keys());
        for (kind, lines) in &raw.0 {
            assert!(
                *lines == json.0[kind],
                "{name}: {kind}: {:.300} / {:.300}",
                lines[0],
                json.0[kind][0]
            );
        }
    }
}

#[test]
fn the_newest_json_layout_is_read_whole() {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in [
        (
            "filenames.json",
            r#"{"gfxip":12,"counter_names":null,"wave_filenames":{"2":{"3":{"1":{"0":["w.json",10,30]}}}},
            "shaderdata_filenames":{"2":[["d.json",12,12]]},"other_simd_filenames":{"2":[["o.json",11,15]]}}"#,
        ),
        (
            "code.json",
            r#"{"code":[["; k",0,0,null,1,256,0,0,0,0],["s_nop 0",0,1,"/s/../k.hip:2",1,256,1,4,0,2]],
            "sqtt_funcmap":[[1,5,"user","load",null,0]],"sqtt_funcmap_payloads":[[1,5,2]]}"#,
        ),
        (
            "w.json",
            r#"{"wave":{"cu":0,"simd":3,"slot":1,"begin":10,"end":30,"timeline":null,
            "instructions":[[12,9,0,4,1],[20,6,0,1,0]]}}"#,
        ),
        (
            "occupancy.json",
            r#"{"2":[[10,0,3,1,1,1,0,0,1,4,0]],"dispatches":{"1":"k"},"events":{"2":[
            {"kind":"dispatch","time":1,"thread_dim_x":64,"thread_dim_y":2,"thread_dim_z":1}]}}"#,
        ),
        ("d.json", r#"{"records":[[12,18446744073709551615,0,3,1,2]]}"#),
        (
            "o.json",
            r#"{"wgp":0,"instructions_schema":["category","time","duration"],"instructions":[[5,11,4]]}"#,
        ),
        ("snapshots.json", r#"{"/":{"s":{"..":{"k.hip":"source_0_k.hip"}}}}"#),
        ("source_0_k.hip", "int main;"),
    ] {
        fs::write(folder.path().join(name), content).unwrap();
    }
    let capture = open(folder.path());
    let dispatch = &capture.dispatches()[0];
    let folded = dispatch.fold(|_| Log::default(), |log| log.0).merged(|first, _| first);
    let log = folded.value.unwrap();
    assert!(log["wave"][0].contains("10, 30, false") && log["wave"][0].contains("Some(RowId(0))"));
    assert!(log["occupancy"][0].contains(&format!("{:?}", Pc::new(1, 256))));
    assert!(
        log["shader data"][0].contains("value: 4294967295")
            && log["shader data"][0].contains("privileged: true")
    );
    assert_eq!(log["other SIMD"], ["OtherSimd { time: 11, cycles: 4, cu: 0, category: Lds }"]);
    assert_eq!(log["launch"], ["[64, 2, 1]"]);
    assert!(folded.health.has(IssueKind::CutShort) && folded.health.has(IssueKind::Unmatched));
    assert_eq!(dispatch.funcmap(1).unwrap(), "U:5:load\nR:5:extra_payload_count=2\n");
    assert!(dispatch.source_snapshots()["/s/../k.hip"].ends_with("source_0_k.hip"));
}
