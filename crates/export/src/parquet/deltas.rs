//! Columns that rise by small steps, for which a dictionary would be as long as the data.
//!
//! Each step takes whole bytes, so that the compressor finds a loop's iterations alike. The
//! library's own encoder packs single bits, which was a tenth of an export's time.

use parquet::basic::{Encoding, Type};
use prost::encoding::encode_varint;

use super::chunk::{Chunk, statistics};

const BLOCK_VALUES: usize = 128;
/// The format lets each part of a block have its own width, which would seldom pay here.
const PARTS: usize = 4;

/// The values of a column with no nulls, in `DELTA_BINARY_PACKED`.
pub(super) fn encode(values: &[i64], kind: Type) -> Chunk<'static> {
    let zigzag = |value: i64| ((value << 1) ^ (value >> 63)) as u64;
    // Steps wrap as the column's type does.
    let wrapped = |step: i64| if kind == Type::INT32 { i64::from(step as i32) } else { step };
    let (mut out, mut steps) = (Vec::new(), Vec::new());
    let header = [BLOCK_VALUES, PARTS, values.len()].map(|number| number as u64);
    header.into_iter().chain([zigzag(values[0])]).for_each(|it| encode_varint(it, &mut out));
    for (block, before) in values[1..].chunks(BLOCK_VALUES).zip(values.chunks(BLOCK_VALUES)) {
        steps.clear();
        steps.extend(block.iter().zip(before).map(|(it, last)| wrapped(it.wrapping_sub(*last))));
        let least = steps.iter().copied().min().unwrap_or(0);
        steps.resize(block.len().next_multiple_of(BLOCK_VALUES / PARTS), least);
        let excess = steps.iter().map(|step| step.wrapping_sub(least) as u64);
        let bits = u64::BITS - excess.clone().fold(0, |all, one| all | one).leading_zeros();
        let bytes = bits.div_ceil(u8::BITS) as usize;
        encode_varint(zigzag(least), &mut out);
        out.extend([8 * bytes as u8; PARTS]);
        match bytes {
            0 => {}
            1 => out.extend(excess.map(|one| one as u8)),
            2 => out.extend(excess.flat_map(|one| (one as u16).to_le_bytes())),
            _ => excess.for_each(|one| out.extend_from_slice(&one.to_le_bytes()[..bytes])),
        }
    }
    let widen = |[least, most]: [i64; 2], one: &i64| [least.min(*one), most.max(*one)];
    let statistics = statistics(kind, values.iter().fold([values[0]; 2], widen).map(Some), 0);
    let (rows, encoding) = (values.len(), Encoding::DELTA_BINARY_PACKED);
    Chunk { rows, nulls: &[], dictionary: None, encoding, values: out, statistics }
}

#[test]
fn the_library_reads_back_steps_of_every_width() {
    use std::sync::Arc;

    use parquet::file::reader::{FileReader, SerializedFileReader};
    use parquet::file::writer::SerializedFileWriter;
    use parquet::record::Field;

    let mut random = fastrand::Rng::with_seed(1);
    for (name, kind, bits) in [("int32", Type::INT32, 32), ("int64", Type::INT64, 64)] {
        for width in 0..=bits {
            let count = [1, 2, 33, 129, 130, 700][width % 6];
            let value = |_| random.i64(..).unbounded_shr(64 - width as u32);
            let values: Vec<_> = (0..count).map(value).collect();
            let schema = format!("message it {{ optional {name} value; }}");
            let schema = parquet::schema::parser::parse_message_type(&schema).unwrap();
            let mut file =
                SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::default()).unwrap();
            let (bytes, chunk) =
                encode(&values, kind).finish(file.schema_descr().column(0)).unwrap();
            let mut group = file.next_row_group().unwrap();
            group.append_column(&bytes, chunk).unwrap();
            group.close().unwrap();
            let file =
                SerializedFileReader::new(bytes::Bytes::from(file.into_inner().unwrap())).unwrap();
            let read = file.get_row_iter(None).unwrap().map(|row| {
                match row.unwrap().into_columns()[0].1 {
                    Field::Int(value) => value.into(),
                    Field::Long(value) => value,
                    _ => panic!("it is a number"),
                }
            });
            assert_eq!(read.collect::<Vec<_>>(), values, "{name} of {width} bits");
        }
    }
}
