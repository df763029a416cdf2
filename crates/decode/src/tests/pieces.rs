//! A trace gives the same records however it is cut, and in whatever order its pieces run.

use fastrand::Rng;
use wavelens_testkit::listing::Listing;
use wavelens_testkit::simulate::{Simulation, loop_kernel};
use wavelens_testkit::{decode as outer, random};

use super::paths::ListedCode;
use crate::pieces::Cutting;
use crate::{Decoder, Instruction, Options, Record, Timing};

/// A record without its times, and those times.
type Noted = (String, Vec<i64>);

fn note(all: &mut Vec<Noted>, record: Record<'_>) {
    let kind_alone = |kind: &str, count| vec![(kind.to_owned(), Vec::new()); count];
    match record {
        Record::Wave(wave) => {
            let untimed =
                |it: &Instruction| (it.category_number(), it.stall(), it.duration, it.pc.address);
            let instructions: Vec<_> = wave.instructions.iter().map(untimed).collect();
            let about = (wave.place, wave.launch, wave.entry, wave.complete, wave.contexts);
            let times = wave.instructions.iter().map(|it| it.time).chain([wave.begin]);
            let times = times.chain(wave.complete.then_some(wave.end));
            all.push((
                format!("wave {about:?} {instructions:?} {:?}", wave.timeline),
                times.collect(),
            ));
        }
        Record::Dispatch(it) => all.push((format!("wave launch {:?}", it.entry), vec![it.time])),
        Record::Event(it) => all.push((format!("wave event {:?}", it.kind), vec![it.time])),
        Record::Occupancy(list) => {
            all.extend(list.iter().map(|it| (format!("{:?} {}", it.place, it.start), Vec::new())))
        }
        Record::OtherSimd(list) => {
            all.extend(list.iter().map(|it| ("other".to_owned(), vec![it.time])))
        }
        Record::ShaderData(list) => {
            all.extend(list.iter().map(|it| (it.value.to_string(), vec![it.time])))
        }
        Record::RealTime(list) => all.extend(kind_alone("real time", list.len())),
        Record::Counters(list) => all.extend(kind_alone("counters", list.len())),
        Record::Warning(warning) => all.push((format!("warning {warning:?}"), Vec::new())),
        Record::RealTimeFrequency(hertz) => all.push((hertz.to_string(), Vec::new())),
    }
}

/// Waves, launches and events in order, then all else sorted; and whether any piece took over.
fn decoded(
    trace: &[u8],
    listing: &Listing,
    timing: Timing,
    cutting: &Cutting,
    order: &[usize],
) -> (Vec<Noted>, bool) {
    let decode = |&piece: &usize| {
        let mut decoder = Decoder::new(Options { timing, ..Options::default() });
        let new = || (piece, Vec::new());
        let add = |(_, all): &mut (_, Vec<_>), record: Record<'_>| note(all, record);
        (
            piece,
            cutting
                .decode(piece, &mut decoder, (trace, &mut ListedCode(listing)), new, add)
                .unwrap(),
        )
    };
    let mut pieces: Vec<_> = order.iter().map(decode).collect();
    pieces.sort_by_key(|(piece, _)| *piece);
    let (mut all, mut warned, mut is_shared) = (Vec::new(), Vec::new(), false);
    for ((piece, noted), shift) in
        Cutting::join(pieces.into_iter().map(|(_, piece)| piece).collect())
    {
        is_shared |= piece > 0;
        for (text, times) in noted {
            let warning = text
                .strip_prefix("warning ")
                .and_then(|rest| rest.split(' ').next())
                .map(str::to_owned);
            if warning.is_none() || !warned.contains(&warning) {
                warned.extend(warning.map(Some));
                all.push((text, times.iter().map(|time| time + shift).collect()));
            }
        }
    }
    all.sort_by_cached_key(|noted: &Noted| (!noted.0.starts_with("wave")).then(|| noted.clone()));
    (all, is_shared)
}

/// Returns whether a later piece took over.
fn assert_cuts_agree(trace: &[u8], listing: &Listing, random: &mut Rng, name: &str) -> bool {
    let timing = [Timing::V0_1, Timing::V0_2][random.usize(..2)];
    let (whole, _) = decoded(trace, listing, timing, &Cutting::new(trace.len(), 1), &[0]);
    let pieces = random.usize(2..7);
    let cutting = Cutting::with_grain(trace.len(), pieces, (trace.len() / (24 * pieces)).max(64));
    // The first piece mostly comes last, since it only uses what the others have left.
    let mut order: Vec<_> = (0..cutting.pieces()).rev().collect();
    let shuffled = order.len() - usize::from(random.u8(..4) > 0);
    random.shuffle(&mut order[..shuffled]);
    let (cut, is_shared) = decoded(trace, listing, timing, &cutting, &order);
    assert!(cut == whole, "{name}: {:.300?}", cut.iter().zip(&whole).position(|(a, b)| a != b));
    is_shared
}

#[test]
fn on_long_traces_with_and_without_damage() {
    let mut random = Rng::with_seed(2);
    for &family in outer::Family::ALL {
        let simulation = Simulation { workgroups: 60, ..Simulation::new(family, loop_kernel(), 3) };
        let (mut trace, mut shared) = (simulation.trace(), 0);
        for round in 0..10 {
            shared += u32::from(assert_cuts_agree(
                &trace,
                &simulation.listing,
                &mut random,
                &format!("{family} {round}"),
            ));
            for _ in 3..round {
                let offset = random.usize(8..trace.len());
                trace[offset] = random.u8(..);
            }
        }
        assert!(shared >= 3, "{family}: {shared}");
    }
}

#[test]
fn on_random_traces_that_follow_each_other() {
    let mut shared = 0;
    for &family in outer::Family::ALL {
        for seed in 0..60 {
            let one = random::trace(family, seed);
            let trace = [&one.bytes[..], &one.bytes[8..].repeat(7)].concat();
            let name = format!("{family} {seed}");
            shared += u32::from(assert_cuts_agree(
                &trace,
                &one.listing,
                &mut Rng::with_seed(seed),
                &name,
            ));
        }
    }
    assert!(shared >= 10, "{shared}");
}

#[test]
fn on_real_traces() {
    let (mut random, mut shared) = (Rng::with_seed(3), 0);
    let corpus = [
        "gfx950-pytorch",
        "gfx942-lossy",
        "gfx1100-many-waves",
        "gfx1201-many-waves",
        "gfx1201-lds",
    ];
    for name in corpus {
        let Some(folder) = wavelens_testkit::shared(&format!("corpus/{name}")) else { return };
        let (mut listing, mut traces) = (Listing::default(), Vec::new());
        for file in walkdir::WalkDir::new(folder)
            .sort_by_file_name()
            .into_iter()
            .map(|it| it.unwrap().into_path())
        {
            match file.extension().and_then(|end| end.to_str()) {
                Some("csv") => listing.add_csv(&std::fs::read_to_string(file).unwrap()),
                Some("att") => traces.push(std::fs::read(file).unwrap()),
                _ => {}
            }
        }
        traces.iter().for_each(|trace| {
            shared += u32::from(assert_cuts_agree(trace, &listing, &mut random, name))
        });
    }
    assert!(shared > 0);
}
