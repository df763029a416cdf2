//! Ranges, URIs, and objects placed at addresses.

use std::collections::BTreeSet;
use std::fs;
use std::sync::Arc;

use wavelens_codeobj::{
    AddressRange, CodeObject, CodeObjectSet, ErrorKind, LoadedCodeObject, RangeTable, Uri,
};
use wavelens_testkit::kernels::DebugInfo;

use crate::{all_instructions, build, symbol};

#[test]
fn ranges_stay_in_order_through_inserts_and_removals() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut table, mut starts) = (RangeTable::default(), Vec::new());
    let byte = |start| AddressRange { start, size: 1, id: 0 };
    for _ in 0..50 {
        let fresh = (0..2500).map(|_| random.u64(..10_000_000));
        starts.extend(fresh.filter(|&start| table.insert(byte(start))));
        assert!(table.iter().map(|range| range.start).eq(BTreeSet::from_iter(starts.clone())));
        for _ in 0..2400 {
            let start = starts.swap_remove(random.usize(..starts.len()));
            assert_eq!(table.find(start), Some(byte(start)));
            assert!(table.remove(byte(start)) && !table.remove(byte(start)));
            assert_eq!(table.find(start), None);
        }
    }
}

#[test]
fn overlapping_ranges_are_found_as_a_scan_finds_them() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut table = RangeTable::default();
    for id in 0..60 {
        table.insert(AddressRange { start: random.u64(..1000), size: random.u64(..50), id });
    }
    for address in 0..1100 {
        let holding =
            table.iter().filter(|range| (range.start..range.start + range.size).contains(&address));
        assert_eq!(table.find(address), holding.max());
    }
    table.insert(AddressRange { start: u64::MAX - 1, size: 100, id: 99 });
    assert_eq!(table.find(u64::MAX).unwrap().id, 99);
}

#[test]
fn files_and_memory_give_the_same_object_at_any_load_address() {
    let Some(plain) = build("gfx1100", DebugInfo::None) else { return };
    let (image, folder) = (plain.image(), tempfile::tempdir().unwrap());
    fs::write(folder.path().join("a #é"), [&[7; 4096], image, &[7; 9]].concat()).unwrap();
    let uris = [
        format!("file://{}", plain.name()),
        format!(
            "file://{}/a%20%23%C3%A9#offset=0x1000&size={}",
            folder.path().display(),
            image.len()
        ),
        format!("memory://{}#offset={:p}&size={}", std::process::id(), image.as_ptr(), image.len()),
    ];
    let copied = CodeObject::from_bytes("copy", image.to_vec());
    for object in uris.iter().map(|uri| CodeObject::from_uri(uri)).chain([copied]) {
        let loaded = LoadedCodeObject::new(object.unwrap(), 0x3000, plain.load_size());
        assert_eq!(loaded.object().image(), image);
        assert_eq!(loaded.object().symbols(), plain.symbols());
        for expected in all_instructions(&plain) {
            assert_eq!(loaded.instruction_at(0x3000 + expected.address).unwrap(), expected);
        }
        assert_eq!(loaded.instruction_at(0x2ffc).unwrap_err().kind(), ErrorKind::NoCode);
    }
}

#[test]
fn a_bad_uri_is_an_error_that_quotes_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = format!("file://{}/short", folder.path().display());
    fs::write(folder.path().join("short"), "abc").unwrap();
    let process = std::process::id();
    for (uri, cause) in [
        ("kernel.co".to_owned(), "starts with file://"),
        (format!("{file}#offset=-1"), "must be decimal"),
        (format!("{file}#offset=1&size=10"), "cut short after 2 of 10"),
        (format!("{file}#size=0xffffffffffff"), "over the limit"),
        (format!("{file}-absent"), "No such file"),
        (format!("file://{}", folder.path().display()), "not a regular file"),
        (format!("memory://{process}#offset=8"), "needs a size"),
        (format!("memory://{process}#offset=8&size=64"), "os error"),
        (format!("memory://{}#offset=8&size=64", process + 1), "another process"),
    ] {
        let message = CodeObject::from_uri(&uri).unwrap_err().to_string();
        assert!(message.starts_with(&uri) && message.contains(cause), "{message}");
    }
    let parsed: Uri = "memory://7#size=16&offset=0x20".parse().unwrap();
    assert_eq!(parsed, Uri::Memory { process_id: 7, address: 32, size: 16 });
}

#[test]
fn a_set_finds_objects_by_id_and_by_absolute_address() {
    let Some(object) = build("gfx1100", DebugInfo::None).map(Arc::new) else { return };
    let size = object.load_size();
    let mut set = CodeObjectSet::default();
    let places = [(1, 0x1000), (3, 0x1000 + size)];
    for (id, address) in places {
        assert!(set.insert(id, LoadedCodeObject::new(object.clone(), address, size)).is_none());
    }
    for expected in all_instructions(&object) {
        for (id, base) in places {
            assert_eq!(set.translate(base + expected.address), Some((id, expected.address)));
            assert_eq!(set.instruction_at(id, expected.address).unwrap(), expected);
            assert_eq!(set.instruction_at(0, base + expected.address).unwrap(), expected);
        }
    }
    assert_eq!([0xfff, 0x1000 + 2 * size].map(|address| set.translate(address)), [None, None]);

    assert_eq!([1, 3, 1].map(|id| set.remove(id).is_some()), [true, true, false]);
    let entry = symbol(&object, "saxpy").address;
    assert_eq!(set.instruction_at(1, entry).unwrap_err().kind(), ErrorKind::NoCode);
    assert_eq!(set.instruction_at(0, 0x1000 + entry).unwrap_err().kind(), ErrorKind::NoCode);
}

#[test]
fn a_set_takes_identical_ranges_and_replaces_an_id() {
    let Some(object) = build("gfx942", DebugInfo::None).map(Arc::new) else { return };
    let at = |address| LoadedCodeObject::new(object.clone(), address, 0x100);
    let mut set = CodeObjectSet::default();
    set.insert(1, at(0x1000));
    set.insert(2, at(0x1000));
    assert_eq!(set.translate(0x1004), Some((2, 4)));
    assert_eq!(set.insert(2, at(0x8000)).unwrap().load_address(), 0x1000);
    assert_eq!(
        [0x1004, 0x8008].map(|address| set.translate(address)),
        [Some((1, 4)), Some((2, 8))]
    );
    assert!(set.iter().map(|(id, _)| id).eq([1, 2]));
}
