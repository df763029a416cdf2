//! The records other than waves, in every family.

use crate::*;

#[test]
fn a_dispatch_comes_before_its_first_wave_with_its_resources() {
    for &family in Family::ALL {
        let mut writer = TraceWriter::new(family);
        writer.at(40).dispatch(ENTRY, [64, 2, 1], [3, 1 | 6 << 1 | 8 << 15]);
        writer.at(4000).start_wave(PLACE).at(4100).end_wave(PLACE).at(4200).partial_flush();
        let decoded = finish(writer);
        let dispatch = decoded.dispatches[0];
        assert_eq!((dispatch.time, dispatch.entry), (40, Pc::new(0, ENTRY)), "{family}");
        assert_eq!(
            (dispatch.workgroup_size, dispatch.user_sgprs, dispatch.flags),
            ([64, 2, 1], 6, 8)
        );
        let scale = if family == Family::Mi400 { 2 } else { 1 };
        assert_eq!((dispatch.vgprs, dispatch.lds_bytes), (32 * scale, 4096 * scale), "{family}");
        assert_eq!(
            (decoded.waves[0].head.begin, decoded.waves[0].head.entry),
            (4000, dispatch.entry)
        );
        let events: Vec<_> = decoded.events.iter().map(|event| (event.kind, event.time)).collect();
        assert_eq!(events, [(EventKind::PartialFlush, 4200)], "{family}");
    }
}

#[test]
fn shader_data_comes_from_every_compute_unit_and_shader_array() {
    for &family in Family::ALL {
        let units = if matches!(family, Family::Gfx10 | Family::Gfx11) { 8 } else { 16 };
        let cus = (0..units).flat_map(|unit| [unit, 128 + unit]);
        let mut writer = TraceWriter::new(family);
        for cu in cus.clone() {
            writer.shader_data(Place { cu, simd: 3, slot: 9 }, 0xdead_0000 + u32::from(cu));
        }
        // gfx9 records have no place for the shader array.
        let reported = |cu: u8| if family == Family::Gfx9 { cu % 128 } else { cu };
        let expected = cus
            .map(|cu| (Place { cu: reported(cu), simd: 3, slot: 9 }, 0xdead_0000 + u32::from(cu)));
        let found = finish(writer).shader_data.into_iter().map(|data| (data.place, data.value));
        assert!(found.eq(expected), "{family}");
    }
}

#[test]
fn real_time_pairs_the_two_clocks() {
    for &family in Family::ALL {
        let mut writer = TraceWriter::new(family);
        writer
            .at(400)
            .real_time(5 << 32 | 7)
            .at(4000)
            .real_time(5 << 32 | 150)
            .at(4040)
            .start_wave(PLACE)
            .end_wave(PLACE);
        let samples: Vec<_> = finish(writer).real_time.iter().map(|s| (s.cycle, s.tick)).collect();
        assert_eq!(samples, [(400, 5 << 32 | 7), (4000, 5 << 32 | 150)], "{family}");
    }
}

#[test]
fn long_lists_come_in_bounded_batches() {
    for &family in Family::ALL {
        let (mut writer, elsewhere) = (TraceWriter::new(family), Place { cu: 1, ..PLACE });
        for _ in 0..70_000 {
            writer.start_wave(elsewhere).shader_data(elsewhere, 1).end_wave(elsewhere);
        }
        let mut batches = Vec::new();
        let mut sink = |record: Record<'_>| match record {
            Record::Occupancy(list) => batches.push(list.len()),
            Record::ShaderData(list) => batches.push(list.len()),
            _ => {}
        };
        let (mut decoder, trace) = (Decoder::default(), writer.finish());
        decoder.decode(&trace, &mut NoCode, &mut sink).unwrap();
        assert_eq!(
            (batches.iter().sum(), batches.iter().max()),
            (210_000, Some(&65_536)),
            "{family}"
        );
        assert_eq!(
            decoder.bytes_read().load(std::sync::atomic::Ordering::Relaxed),
            trace.len() as u64
        );
    }
}
