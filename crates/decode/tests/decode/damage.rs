//! No input makes the decoder panic, hang or make up an address.

use wavelens_testkit::random;

use crate::*;

#[test]
fn what_is_no_trace_is_refused() {
    let refusal =
        |trace: &[u8]| decode_with(Options::default(), trace, &Listing::default()).unwrap_err();
    assert_eq!(refusal(&[0x91, 1, 0]), Error::TooShort { bytes: 3 });
    assert_eq!(refusal(&hex("11a00f0000000000")), Error::TooShort { bytes: 8 });
    assert!(matches!(refusal(b"not a thread trace"), Error::NotATrace { .. }));
    assert!(matches!(refusal(&[0; 64]), Error::NotATrace { .. }));
}

#[test]
fn an_unknown_version_is_not_read_as_gfx9() {
    for version in 6..64 {
        // These SIMD and WGP bits are where gfx9 has its version.
        let header = 0x11u64 | version << 7 | 5 << 13;
        let error = Header::read(&header.to_le_bytes());
        assert_eq!(error, Err(Error::UnknownVersion { version: version as u8 }));
    }
}

#[test]
fn a_header_and_zeros_give_no_record() {
    for &family in Family::ALL {
        let mut trace = TraceWriter::new(family).finish();
        trace.resize(16 << 20, 0);
        let mut records = 0;
        Decoder::default().decode(&trace, &mut NoCode, &mut |_| records += 1).unwrap();
        assert_eq!(records, 0, "{family}");
    }
}

#[test]
fn a_wave_that_is_cut_off_is_delivered_and_marked() {
    for &family in Family::ALL {
        let mut writer = started(family);
        writer.at(120).issue(PLACE, Category::Valu);
        let decoded = finish(writer);
        let wave = &decoded.waves[0];
        assert_eq!((wave.head.complete, wave.head.end), (false, wave.instructions[0].end() + 4));
        assert_eq!(decoded.warnings, [Warning::WaveIncomplete], "{family}");
    }
}

#[test]
fn starts_and_ends_that_went_with_lost_packets() {
    let other = Place { cu: 1, ..PLACE };
    for &family in Family::ALL {
        let mut writer = TraceWriter::new(family);
        writer.at(100).start_wave(other).at(200).lose_packets().at(300).start_wave(other);
        writer.at(400).end_wave(other).at(500).end_wave(Place { slot: 1, ..other });
        let decoded = finish(writer);
        let found: Vec<_> =
            decoded.occupancy.iter().map(|o| (o.time, o.place.slot, o.start)).collect();
        let expected: &[_] = match family {
            Family::Gfx9 => &[(100, 0, true), (400, 0, false)],
            Family::Gfx10 => {
                &[(0, 1, true), (100, 0, true), (300, 0, true), (400, 0, false), (500, 1, false)]
            }
            _ => &[
                (0, 1, true),
                (100, 0, true),
                (299, 0, false),
                (300, 0, true),
                (400, 0, false),
                (500, 1, false),
            ],
        };
        assert_eq!(found, expected, "{family}");
        assert_eq!(decoded.warnings, [Warning::DataLost], "{family}");
        assert!(decoded.events.iter().any(|event| event.kind == EventKind::PacketLoss), "{family}");
    }
}

#[test]
fn damaged_random_traces_give_only_listed_addresses() {
    let mut random = fastrand::Rng::with_seed(3);
    let (mut decoder, mut matched) = (Decoder::default(), 0);
    for (&family, seed) in
        Family::ALL.iter().flat_map(|family| (0..400).map(move |seed| (family, seed)))
    {
        let random::RandomTrace { mut bytes, listing } = random::trace(family, seed);
        let (start, end) = (random.usize(8..bytes.len() - 8), bytes.len());
        let block = start..random.usize(start..end);
        match seed % 5 {
            0 => bytes.truncate(start + 1),
            1 => bytes[block].fill(0),
            2 => bytes.extend_from_within(block),
            3 => random.fill(&mut bytes[block]),
            _ => (0..20).for_each(|_| bytes[random.usize(8..end)] ^= 1 << random.u8(..8)),
        }
        let mut sink = |record: Record<'_>| {
            let Record::Wave(wave) = record else { return };
            for instruction in wave.instructions.iter().filter(|i| i.pc.is_known()) {
                assert!(listing.text(instruction.pc).is_some(), "{family} {seed}: {instruction:?}");
                matched += 1;
            }
        };
        decoder.decode(&bytes, &mut &listing, &mut sink).unwrap();
    }
    assert!(matched > 50_000);
}
