//! The viewer and the exports get the same account of a wave's time as `explain`.

use wavelens_analysis::explain::account::Reader;
use wavelens_analysis::explain::timeline::{Kind, Timeline};
use wavelens_analysis::explain::{Activity, Options, WaveChoice, WaveDetail};
use wavelens_analysis::{Capture, Dispatch, Fold, ListedWave, OpenOptions, Origin};
use wavelens_testkit::corpus;

struct Check<'a> {
    timeline: &'a Timeline<'a>,
    reader: Reader<'a>,
    details: &'a [&'a WaveDetail],
    id: u64,
    barrier_cycles: u64,
}

impl Fold for Check<'_> {
    fn wave(&mut self, wave: &ListedWave<'_>) {
        let account = self.reader.read(wave);
        let blocks = self.timeline.blocks(wave, &account, 32);
        self.barrier_cycles +=
            blocks.iter().map(|block| block.by_kind[Kind::Barrier as usize]).sum::<u64>();
        if let Some(detail) = self.details.iter().find(|detail| detail.name.id == self.id) {
            assert_eq!((&account.waits, &account.loops), (&detail.waits, &detail.loops));
            assert!(account.turns.array_windows().all(|[turn, next]| turn.end == next.start));
        }
        self.id += 1;
    }
}

/// As drawn, and as explained.
fn barrier_cycles(dispatch: &Dispatch) -> [u64; 2] {
    let mut options = Options::default();
    options.waves = WaveChoice::Ids((0..8).collect());
    let explained = dispatch.explain(&options);
    let details: Vec<_> = explained.kernels.iter().flat_map(|it| &it.wave_details).collect();
    let timeline = &Timeline::new(dispatch, &explained);
    let reader = timeline.accounts().reader();
    let mut check = Check { timeline, reader, details: &details, id: 0, barrier_cycles: 0 };
    dispatch.engines().iter().for_each(|engine| _ = dispatch.read(engine, &mut check));
    let parts = explained.kernels.iter().flat_map(|kernel| &kernel.parts);
    let barriers = parts.filter(|part| part.activity == Activity::Barrier);
    [check.barrier_cycles, barriers.map(|part| part.cycles).sum()]
}

#[test]
fn waits_loops_and_barriers_are_those_of_explain_on_every_capture() {
    for folder in corpus() {
        let mut capture = Capture::open(&[&folder], &OpenOptions::default()).unwrap();
        capture.retain(|dispatch| dispatch.profile().origin != Origin::Totals);
        let all = capture.map(barrier_cycles);
        assert!(all.iter().all(|[drawn, explained]| drawn == explained), "{folder:?}: {all:?}");
        if folder.ends_with("gfx1100-barriers") {
            assert_eq!(all, [[5_436; 2]]);
        }
    }
}
