//! Every token of every family reads back as it was written.

use crate::Family;
use crate::tokens::gfx9::misc;
use crate::tokens::{self, Field, Kind, Token};
use crate::write::TraceWriter;

/// Whether the token decides the time itself, or hides the next one.
fn is_special(family: Family, kind: Kind, fields: &[(Field, u64)]) -> bool {
    let resets = family == Family::Gfx9 && fields.contains(&(Field::Type, misc::TIME_RESET));
    matches!(kind, Kind::Timestamp | Kind::Time | Kind::Nop) || resets && kind == Kind::Misc
}

#[test]
fn every_token_keeps_its_fields_and_time() {
    let mut random = fastrand::Rng::with_seed(7);
    for &family in Family::ALL {
        let format = tokens::format(family);
        // UNKNOWN has no prefix of its own to write.
        let kinds =
            format.layouts.iter().map(|layout| layout.kind).filter(|&kind| kind != Kind::Unknown);
        for (kind, round) in kinds.flat_map(|kind| (0..50).map(move |round| (kind, round))) {
            let layout = format.layout_of(kind).unwrap();
            let present =
                Field::ALL.iter().filter(|&&field| layout.has(field) && field != Field::Delta);
            let fields: Vec<_> = present
                .map(|&field| (field, random.u64(..) & layout.field(field).mask()))
                .collect();

            let mut writer = TraceWriter::new(family);
            if round % 2 == 1 && family != Family::Gfx9 {
                // On half a byte, where the family allows.
                writer.token(Kind::Nop, &[]);
            }
            let time = 4 * random.i64(1..2000);
            writer.at(time).token(kind, &fields);
            let mut trace = writer.finish();
            trace.truncate(trace.len() - 24);
            let is_written = |token: &Token| token.kind() == kind && token.bit_offset() > 0;
            let all: Vec<_> = tokens::read(&trace).unwrap().collect();
            let token = all.iter().rev().take(2).find(|token| is_written(token));
            let token = token.unwrap_or_else(|| panic!("{family} {kind:?} in {all:?}"));
            for &(field, value) in &fields {
                assert_eq!(token.get(field), value, "{family} {token:?} {field:?}");
            }
            if !is_special(family, kind, &fields) && !layout.has(Field::Index) {
                assert_eq!(token.time(), time, "{family} {token:?}");
            }
        }
    }
}

#[test]
fn fields_lie_within_their_token_and_apart() {
    for &family in Family::ALL {
        let format = tokens::format(family);
        for layout in format.layouts.iter().filter_map(|layout| format.layout_of(layout.kind)) {
            let mut taken = (1u128 << layout.prefix_width) - 1;
            for bits in Field::ALL.iter().map(|&field| layout.field(field)) {
                let mask = u128::from(bits.mask()) << bits.low;
                assert_eq!(taken & mask, 0, "{family} {:?}", layout.kind);
                taken |= mask;
            }
            assert_eq!(taken >> layout.length_bits, 0, "{family} {:?}", layout.kind);
        }
    }
}
