use crate::*;

const BASE: u64 = 0x7f00_0000_0000;

fn range(id: u64) -> CodeRange {
    CodeRange { id, base: BASE, size: 0x4000 }
}

fn run_wave(writer: &mut TraceWriter, time: i64) {
    writer.at(time).dispatch(BASE + 0x100, [64, 1, 1], [0, 0]).start_wave(PLACE);
    writer.at(time + 20).issue(PLACE, Category::Valu).end_wave(PLACE);
}

fn first_pcs(options: Options, writer: TraceWriter) -> Vec<Pc> {
    let mut code = Listing::default();
    for id in [1, 1 << 40] {
        code.add(Pc::new(id, 0x100), ["v_nop"]);
    }
    let waves = decode_with(options, &writer.finish(), &code).unwrap().waves;
    waves.iter().map(|wave| wave.instructions[0].pc).collect()
}

#[test]
fn one_address_belongs_to_whichever_object_is_loaded() {
    for &family in Family::ALL {
        let mut writer = TraceWriter::new(family);
        run_wave(writer.load_code(range(1), false), 100);
        run_wave(writer.unload_code(1), 200);
        run_wave(writer.load_code(range(1 << 40), false), 300);
        let expected = [Pc::new(1, 0x100), Pc::UNKNOWN, Pc::new(1 << 40, 0x100)];
        assert_eq!(first_pcs(Options::default(), writer), expected, "{family}");
    }
}

#[test]
fn an_announcement_may_come_after_the_wave_has_started() {
    for &family in Family::ALL {
        let mut writer = TraceWriter::new(family);
        writer.dispatch(BASE + 0x100, [64, 1, 1], [0, 0]).start_wave(PLACE);
        writer.at(20).issue(PLACE, Category::Valu).load_code(range(1), true).end_wave(PLACE);
        assert_eq!(first_pcs(Options::default(), writer), [Pc::new(1, 0x100)], "{family}");
    }
}

#[test]
fn a_trace_with_no_announcements_takes_those_of_another() {
    let (mut announcing, mut silent) =
        (TraceWriter::new(Family::Gfx9), TraceWriter::new(Family::Gfx9));
    announcing.load_code(range(1), true);
    run_wave(&mut silent, 100);
    let mut options = Options::default();
    options.known_code = announced_code(&announcing.finish());
    assert_eq!(first_pcs(options, silent), [Pc::new(1, 0x100)]);
}
