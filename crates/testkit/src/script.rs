//! Traces with known answers: a kernel whose lines say how long each one takes.
//!
//! ```text
//! s_load_dword s0, s[0:1], 0x0
//! s_cbranch_execz | leave 0 1         jumps to the end in the waves with a 1
//! loop 8                               the trips; several figures are one for each wave
//!   4 * v_add_f32 v0, v0, v1           four such lines
//!   ds_read_b32 v1, v2 | stall 20      stalls before it issues; a wait lasts that much longer
//!   s_barrier | stall 400 8            one figure for each wave, repeated as needed
//!   s_nop 0 | idle 12                  a gap before it
//!   s_mov_b32 s0, 0 | cold 300         a gap before the very first execution only
//!   s_ttracedata | data 6              writes shader data
//! end                                  a branch back
//! ```
//!
//! `s_endpgm` is added. Every instruction takes 4 cycles on gfx9 and 1 on later families.

use std::fs;
use std::path::Path;

use wavelens_decode::write::TraceWriter;
use wavelens_decode::{Category, CodeRange, Family, Pc, Place, classify};

use crate::listing::Listing;

const LOAD_BASE: u64 = 0x7f00_0000_0000;
/// The address of the first line. Each line has four bytes.
pub const ENTRY: u64 = 0x1000;

/// One dispatch of a scripted kernel, on one shader engine.
#[derive(Clone, Debug)]
pub struct Script {
    family: Family,
    lines: Vec<Line>,
    waves: Vec<(Place, i64)>,
    workgroup_size: u32,
    resources: [u32; 2],
    linger_cycles: i64,
}

#[derive(Clone, Debug, Default)]
struct Line {
    text: String,
    /// Keywords, each with its figures by wave.
    notes: Vec<(String, Vec<i64>)>,
    /// For the branch of a loop: its first line and its trips by wave.
    closes: Option<(usize, Vec<u32>)>,
}

impl Line {
    fn note(&self, keyword: &str, wave: usize) -> Option<i64> {
        let (_, figures) = self.notes.iter().find(|note| note.0 == keyword)?;
        Some(figures[wave % figures.len()])
    }
}

#[derive(Clone, Copy, Debug)]
enum Action {
    /// The entry, the size of a workgroup and the resources.
    Launch(u64, u32, [u32; 2]),
    Start,
    Issue(Category),
    Data(u32),
    End,
    Stall,
}

impl Script {
    /// The kernel `source`. Unless [`waves`](Self::waves) says otherwise, one wave runs it.
    pub fn new(family: Family, source: &str) -> Script {
        let (mut lines, mut open) = (Vec::new(), Vec::new());
        for line in source.lines().map(str::trim).filter(|line| !line.is_empty()) {
            if let Some(trips) = line.strip_prefix("loop ") {
                open.push((
                    lines.len(),
                    trips.split(' ').map(|trips| trips.parse().expect("a trip count")).collect(),
                ));
            } else if line == "end" {
                let (first, trips) = open.pop().expect("an open loop");
                let text = format!("s_cbranch_scc1 {}", 65_535 - (lines.len() - first));
                lines.push(Line { text, closes: Some((first, trips)), ..Line::default() });
            } else {
                let (copies, line) = line.split_once(" * ").unwrap_or(("1", line));
                lines.extend(vec![parse(line); copies.parse().expect("a count")]);
            }
        }
        for (distance, line) in lines.iter_mut().rev().enumerate() {
            if line.note("leave", 0).is_some() {
                line.text += &format!(" {distance}");
            }
        }
        lines.push(parse("s_endpgm"));
        Script {
            family,
            lines,
            waves: vec![(Place::default(), 100)],
            workgroup_size: 64,
            resources: [0; 2],
            linger_cycles: 0,
        }
    }

    /// Sets the waves: the compute unit, SIMD and slot of each, and its start. Unit 0 is traced.
    pub fn waves(self, waves: impl IntoIterator<Item = ([u8; 3], i64)>) -> Script {
        let wave = |([cu, simd, slot], start): ([u8; 3], i64)| (Place { cu, simd, slot }, start);
        Script { waves: waves.into_iter().map(wave).collect(), ..self }
    }

    /// Sets the work-items of a workgroup, and the VGPRs of a gfx9 wave.
    pub fn launch(self, workgroup_size: u32, vgprs: u32) -> Script {
        Script { workgroup_size, resources: [vgprs / 8 - 1, 0], ..self }
    }

    /// Sets the blocks of LDS of a workgroup.
    pub fn lds_blocks(self, blocks: u32) -> Script {
        Script { resources: [self.resources[0], blocks << 15], ..self }
    }

    /// Makes each wave end this long after its last instruction.
    pub fn linger(self, cycles: i64) -> Script {
        Script { linger_cycles: cycles, ..self }
    }

    /// Writes the trace and its listing into `folder`, as dispatch `dispatch` of the kernel `k`.
    pub fn save(&self, folder: &Path, dispatch: u32) {
        Script::save_together(std::slice::from_ref(self), folder, dispatch);
    }

    /// The same for the kernels `k`, `k1`, `k2` and so on in one trace. Each is launched just
    /// before its first wave.
    pub fn save_together(kernels: &[Script], folder: &Path, dispatch: u32) {
        let (mut table, mut actions, mut entry) = (String::new(), Vec::new(), ENTRY);
        for (number, kernel) in kernels.iter().enumerate() {
            let lines = kernel.lines.iter().map(|line| &line.text);
            let name = if number == 0 { "k".to_owned() } else { format!("k{number}") };
            let rows = Listing::new(Pc::new(1, entry), lines).to_csv(&name);
            table.extend(rows.split_inclusive('\n').skip(usize::from(number > 0)));
            let first_start = kernel.waves.iter().map(|(_, start)| *start).min().unwrap_or(0);
            let launch = Action::Launch(entry, kernel.workgroup_size, kernel.resources);
            actions.push((if number == 0 { 40 } else { first_start }, Place::default(), launch));
            actions.extend((0..kernel.waves.len()).flat_map(|wave| kernel.run(wave)));
            entry = (entry + 4 * kernel.lines.len() as u64).next_multiple_of(256);
        }
        fs::create_dir_all(folder).expect("the folder is writable");
        for (name, bytes) in [
            (format!("1_1_shader_engine_0_{dispatch}.att"), kernels[0].trace(actions)),
            (format!("stats_ui_output_agent_1_dispatch_{dispatch}.csv"), table.into()),
        ] {
            fs::write(folder.join(name), bytes).expect("the folder is writable");
        }
    }

    fn trace(&self, mut actions: Vec<(i64, Place, Action)>) -> Vec<u8> {
        let mut writer = TraceWriter::new(self.family);
        writer.load_code(CodeRange { id: 1, base: LOAD_BASE, size: 1 << 24 }, true);
        // On gfx10 and gfx11, a stall must come last in its cycle.
        actions.sort_by_key(|(time, _, action)| (*time, matches!(action, Action::Stall)));
        for (time, place, action) in actions {
            writer.at(time);
            match action {
                Action::Launch(entry, size, resources) => {
                    writer.dispatch(LOAD_BASE + entry, [size, 1, 1], resources)
                }
                Action::Start => writer.start_wave(place),
                Action::End => writer.end_wave(place),
                Action::Data(value) => writer.shader_data(place, value),
                _ if place.cu != 0 => continue,
                Action::Stall => writer.stall(place),
                Action::Issue(category) => writer.issue(place, category),
            };
        }
        writer.finish()
    }

    fn run(&self, wave: usize) -> Vec<(i64, Place, Action)> {
        let (is_gfx9, (place, start)) = (self.family == Family::Gfx9, self.waves[wave]);
        let beat = if is_gfx9 { 4 } else { 1 };
        let (mut actions, mut now, mut at) = (vec![(start, place, Action::Start)], start + beat, 0);
        let mut passes = vec![0u32; self.lines.len()];
        while let Some(line) = self.lines.get(at) {
            let note = |keyword| line.note(keyword, wave).unwrap_or(0);
            now += note("idle") + if wave == 0 && passes[at] == 0 { note("cold") } else { 0 };
            passes[at] += 1;
            let repeats = |trips: &[u32]| !passes[at].is_multiple_of(trips[wave % trips.len()]);
            let back = line.closes.as_ref().filter(|(_, trips)| repeats(trips)).map(|it| it.0);
            let jump = back.or((note("leave") == 1).then(|| self.lines.len() - 1));
            at = jump.unwrap_or(at + 1);
            let category = match classify(&line.text, self.family.gfxip()) {
                Category::Jump if jump.is_none() => Category::Next,
                Category::Vmem if is_gfx9 && line.text.starts_with("global_") => Category::Flat,
                category => category,
            };
            let mut add = |time, action| actions.push((time, place, action));
            if is_gfx9 && matches!(&*line.text, "s_barrier" | "s_endpgm") {
                add(now, Action::Issue(Category::Message));
            } else if note("stall") > 0 && category != Category::Immed {
                add(now, Action::Stall);
            }
            now += note("stall");
            if line.text != "s_endpgm" {
                add(now, Action::Issue(category));
            }
            line.note("data", wave)
                .into_iter()
                .for_each(|value| add(now, Action::Data(value as u32)));
            now += beat;
        }
        actions.push((now + self.linger_cycles, place, Action::End));
        actions
    }
}

fn parse(line: &str) -> Line {
    let mut parts = line.split(" | ");
    let text = parts.next().unwrap_or_default().to_owned();
    let note = |note: &str| {
        let (keyword, figures) = note.split_once(' ').expect("a keyword and figures");
        let figures = figures.split(' ').map(|figure| figure.parse().expect("a figure"));
        (keyword.to_owned(), figures.collect())
    };
    Line { text, notes: parts.map(note).collect(), closes: None }
}
