//! What the fuzz targets share.

use std::cell::RefCell;
use std::fs;
use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use wavelens_analysis::{Capture, OpenOptions};
use wavelens_decode::write::TraceWriter;
use wavelens_decode::{
    Decoder, Family, Header, Instruction, Options, Pc, Record, Scanner, Timing, tokens,
};
use wavelens_testkit::listing::Listing;
use wavelens_testkit::random;
use wavelens_testkit::simulate::loop_kernel;

/// The index of a `ui_output` folder with one wave.
pub const FILENAMES_JSON: &[u8] = br#"{"gfxip":9,"version":"3.0.0","wave_filenames":{"0":{"0":{"0":{"0":["se0_sm0_sl0_wv0.json",0,99]}}}}}"#;
/// Its code: a loop.
pub const CODE_JSON: &[u8] = br#"{"code":[["; k",0,0,"",1,256,0,0,0,0],["ds_read_b32 v0, v0",0,1,"k.cpp:1",1,256,2,8,0,0],["s_waitcnt lgkmcnt(0)",0,2,"",1,264,2,8,8,0],["s_cbranch_scc1 65532",0,3,"",1,268,2,8,0,0]],"version":"3.0.0"}"#;

thread_local! {
    /// One decoder for all inputs, so that state left over from a trace is fuzzed too.
    static DECODER: RefCell<Decoder> = RefCell::default();
}

/// Decodes a trace, and checks that it is given no address outside `listing`. Returns a digest of
/// the records that short cuts make.
fn digest(trace: &[u8], mut listing: &Listing) -> u64 {
    let (known, mut hasher) = (listing, FxHasher::default());
    let mut check = |record: Record<'_>| match record {
        Record::Wave(wave) => {
            (wave.place, wave.begin, wave.end).hash(&mut hasher);
            wave.timeline.iter().for_each(|span| (span.state, span.duration).hash(&mut hasher));
            for instruction @ &Instruction { time, duration, pc, .. } in wave.instructions {
                assert!(!pc.is_known() || known.text(pc).is_some(), "{pc:?} is made up");
                (instruction.category(), instruction.stall(), time, duration, pc).hash(&mut hasher);
            }
        }
        Record::Occupancy(list) => {
            list.iter().for_each(|it| (it.time, it.place, it.entry).hash(&mut hasher))
        }
        Record::OtherSimd(list) => {
            list.iter().for_each(|it| (it.time, it.cycles).hash(&mut hasher))
        }
        Record::Event(event) => event.time.hash(&mut hasher),
        Record::Warning(warning) => format!("{warning:?}").hash(&mut hasher),
        _ => {}
    };
    let _ = DECODER.with_borrow_mut(|decoder| decoder.decode(trace, &mut listing, &mut check));
    hasher.finish()
}

/// Holds the short cuts equal to the full rules. The input's length picks the variants.
fn decode(trace: &[u8], listing: &Listing, length: usize) {
    let mut options = Options::default();
    options.timing = [Timing::V0_1, Timing::V0_2][length % 2];
    DECODER.with_borrow_mut(|decoder| decoder.set_options(options));
    let short = digest(trace, listing);
    #[cfg(fuzzing)]
    {
        use wavelens_decode::path::{PATH, Path};
        PATH.set([Path::FullRules, Path::Portable][usize::from(length % 8 < 2)]);
        let plain = digest(trace, listing);
        PATH.set(Path::Fastest);
        assert!(short == plain, "the short cuts differ from the plain code");
    }
    std::hint::black_box(short);
}

/// Reads `data` as tokens, as waves and as a live stream, with its header forced to `family`.
pub fn trace(family: Family, data: &[u8]) {
    thread_local!(static LISTING: Listing = {
 let mut listing = random::trace(Family::Gfx9, 0).listing;
 listing.0.extend(loop_kernel().0);
 listing });
    let mut trace = data.to_vec();
    if !Header::read(data).is_ok_and(|header| header.family == family) {
        trace.splice(..0, TraceWriter::new(family).take_bytes());
    }
    LISTING.with(|listing| decode(&trace, listing, data.len()));
    tokens::read(&trace).into_iter().flatten().for_each(drop);
    if let Ok(mut scanner) = Scanner::new(&trace) {
        scanner.clone().cut(&trace, trace.len() / 3, trace.len() * 2 / 3);
        scanner.scan(&trace, &mut |_, _| {});
    }
}

/// `data` is lines of code for each kernel of a random or simulated trace, a NUL, and the trace.
pub fn stitch(data: &[u8]) {
    let mut parts = data.splitn(2, |&byte| byte == 0);
    let (Some(text), Some(trace)) = (parts.next(), parts.next()) else { return };
    let mut listing = Listing::default();
    for entry in
        [Pc::new(0, 0x7f00_0000_0100), Pc::new(1, 0x100), Pc::new(2, 0x100), Pc::new(1, 0x1000)]
    {
        listing.add(entry, String::from_utf8_lossy(text).lines());
    }
    decode(trace, &listing, data.len());
}

/// Opens a folder of `files`, and profiles and explains it.
pub fn capture(files: &[(&str, &[u8])]) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().expect("it is in the folder")).expect("a subfolder");
        fs::write(path, bytes).expect("a file");
    }
    let Ok(capture) = Capture::open(&[folder.path()], &OpenOptions::default()) else { return };
    for dispatch in capture.dispatches() {
        let _ = (dispatch.profile(), dispatch.explain(&Default::default()));
    }
}
