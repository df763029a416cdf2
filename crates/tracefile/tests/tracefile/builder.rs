//! Builds buffer files event by event.

use wavelens_tracefile::Record;
use wavelens_tracefile::format::{ChunkHeader, Head, Moment, Origin, PAGE_BYTES, Tag};
use wavelens_tracefile::operation::{Notation, Operation, Parameter};

/// The gap before it, its tag, its code and its payload.
type Event<'a> = (u64, Tag, u16, &'a [u8]);

fn chunk(thread: u64, start_ns: u64, events: &[Event]) -> Vec<u8> {
    let mut body = Vec::new();
    for &(gap_ns, tag, code, payload) in events {
        let head = Head { tag, code, payload_bytes: payload.len() as u16, gap_ns };
        body.extend(head.to_word().to_le_bytes());
        body.extend(payload);
        body.resize(body.len().next_multiple_of(8), 0);
    }
    let header = ChunkHeader {
        size_bytes: PAGE_BYTES as u64,
        thread_serial: thread,
        thread_id: 100 + thread,
        start_ns,
        used_bytes: body.len() as u64,
    };
    let mut bytes = [header.to_words().map(u64::to_le_bytes).concat(), body].concat();
    bytes.resize(PAGE_BYTES, 0);
    bytes
}

/// A header page, thread 1, a page that was never written, thread 2, and thread 1 again.
pub fn sample() -> Vec<u8> {
    let size =
        Parameter { name: "size".into(), c_type: "size_t".into(), notation: Notation::Unsigned };
    let name = "hipMalloc".into();
    let malloc = Operation { name, arguments: vec![size], results: vec![], entry_only: false };
    let origin = Origin { pid: 7, start_ns: 900, command: vec!["app".into()], ..Origin::default() };
    let first: &[Event] = &[
        (0, Tag::ThreadName, 0, b"main"),
        (0, Tag::RangeStart, 0, b"\x05\0\0\0\0\0\0\0load"),
        (0, Tag::Operation, 9, &malloc.to_json()),
        (10, Tag::Enter, 9, &[1, 64]),
    ];
    let second: &[Event] = &[
        (0, Tag::Moment, Moment::Mark as u16, "é\"".as_bytes()),
        (1, Tag::RangeStop, 1, &5u64.to_le_bytes()),
        (30, Tag::RangeStop, 0, &5u64.to_le_bytes()),
    ];
    let third: &[Event] = &[
        (0, Tag::Exit, 9, b""),
        (0, Tag::Time, 0, &5000u64.to_le_bytes()),
        (0, Tag::Push, 0, b"open"),
    ];
    let hole = vec![0; PAGE_BYTES];
    [
        origin.file_header(),
        chunk(1, 1000, first),
        hole,
        chunk(2, 1005, second),
        chunk(1, 1020, third),
    ]
    .concat()
}

pub const SAMPLE_LINES: [&str; 4] = [
    r#"1 ProcessRange load thread 101 1000..1036 in None []"#,
    r#"2 Mark é" thread 102 1005..1005 in None []"#,
    r#"3 HipCall hipMalloc thread 101 1010..1020 in Some(1) ["64"]"#,
    r#"4 ThreadRange open thread 101 5000..5000 in None [] unfinished"#,
];

pub fn line(record: &Record) -> String {
    let Record { correlation_id: id, kind, thread_id, start_ns, end_ns, ancestor, .. } = record;
    let values: Vec<_> = record.arguments.iter().map(|argument| &argument.value).collect();
    let (label, open) = (record.label(), if record.unfinished { " unfinished" } else { "" });
    format!(
        "{id} {kind:?} {label} thread {thread_id} {start_ns}..{end_ns} in {ancestor:?} {values:?}{open}"
    )
}
