//! Prints tokens in the vendor's wording when `SQTT_LOGGING` is set.
//!
//! It is a pass of its own over the trace, so the decoder pays nothing for it.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::LazyLock;

use wavelens_decode::tokens::{self, Field, Kind, Token};
use wavelens_decode::{Family, Header};

/// MI400's replay, which the vendor does not log.
const REPLAY_OPCODE: u64 = 79;

static ENABLED: LazyLock<bool> = LazyLock::new(|| {
    std::env::var_os("SQTT_LOGGING")
        .is_some_and(|value| !value.as_encoded_bytes().starts_with(b"0"))
});

pub fn print_if_enabled(trace: &[u8]) {
    if *ENABLED {
        // A closed standard output must not fail the parse.
        let _ = print(trace);
    }
}

fn print(trace: &[u8]) -> io::Result<()> {
    let family = Header::read(trace).map_err(io::Error::other)?.family;
    if family == Family::Gfx9 {
        return Ok(());
    }
    // SAFETY: descriptor 1 is only duplicated. `io::stdout` would leak its buffer at `dlclose`.
    let stdout = unsafe { BorrowedFd::borrow_raw(1) }.as_fd().try_clone_to_owned()?;
    let mut out = BufWriter::new(File::from(stdout));

    // Lines go in order of time, and a WAVE_READY can be a cycle older than the tokens before it.
    let (mut held, mut held_time) = (String::new(), 0);
    for token in tokens::read(trace).map_err(io::Error::other)? {
        let Some(text) = describe(&token, family, trace) else { continue };
        let line = format!("{} {text}\n", token.time());
        if token.time() < held_time {
            out.write_all(line.as_bytes())?;
            continue;
        }
        if token.time() > held_time {
            out.write_all(std::mem::take(&mut held).as_bytes())?;
            held_time = token.time();
        }
        held += &line;
    }
    out.write_all(held.as_bytes())?;
    out.flush()
}

fn describe(token: &Token, family: Family, trace: &[u8]) -> Option<String> {
    use Field::*;
    let [sa, wgp, simd, slot, me, pipe] = [Sa, Cu, Simd, Slot, Me, Pipe].map(|f| token.get(f));
    let [opcode, mask, pc, kind, data] = [Opcode, Mask, Pc, Type, Data].map(|f| token.get(f));
    let is_mi400 = family == Family::Mi400;
    Some(match token.kind() {
        Kind::Header => describe_header(token, is_mi400),
        Kind::Misc if is_mi400 => {
            // The vendor prints a whole word, and so the 40 bits after the token too.
            let bytes = trace[token.bit_offset() as usize / 8..].iter().take(8).rev();
            format!("MISC - raw:{:#x}", bytes.fold(0, |word, &byte| word << 8 | u64::from(byte)))
        }
        Kind::Misc => format!("MISC - tm:{} fields:{:#x}", token.get(Delta), token.raw() >> 16),
        Kind::WaveStart | Kind::WaveStartExt => {
            format!("WAVE_START - wgp:{wgp} simd:{simd} wid:{slot} sa:{sa} me:{me} pipe:{pipe}")
        }
        Kind::WaveEnd => format!("WAVE_END - wgp:{wgp} simd:{simd} wid:{slot} sa:{sa}"),
        Kind::Inst if is_mi400 && opcode == REPLAY_OPCODE => return None,
        Kind::Inst => format!("INST - wid:{slot} inst:{opcode} w64:{}", token.get(Wave64)),
        Kind::Valu => format!("VALU - wid:{slot}"),
        Kind::ImmedOne => format!("IMMEDONE - wid:{slot}"),
        Kind::ImmedMask => format!("IMMED - mask:{mask:#x}"),
        Kind::WaveReady => format!("WAVERDY - mask:{mask:#x}"),
        Kind::NewPc => format!("NEW_PC - w:{slot} {pc:#x} {:#x}", 4 * pc),
        Kind::Reg => {
            format!("REG_WRITE - pipe:{pipe} addr:{:#x} data:{data:#x}", token.get(Address))
        }
        Kind::RegInit => format!("REG_INIT - pipe:{pipe} type:{kind} data:{data:#x}"),
        Kind::Event => format!("EVENT - me:{me} pipe:{pipe} type:{kind} id:{}", token.get(Id)),
        Kind::ShaderData | Kind::ShaderDataShort => {
            let (cu, value) = (128 * sa + wgp, token.get(Value));
            format!("SHADER_DATA - cu:{cu} simd:{simd} wave:{slot} data:{value:#x}")
        }
        _ => return None,
    })
}

/// The missing spaces are the vendor's.
fn describe_header(token: &Token, is_mi400: bool) -> String {
    use Field::*;
    let [version, wgp, simd, sa, nsa, ucf, wsm] =
        [Version, Cu, Simd, Sa, Nsa, Ucf, Wsm].map(|field| token.get(field));
    let (nwgp, rate) = match is_mi400 {
        true => (String::new(), token.get(DpRate)),
        false => (format!(" NWGP:{} ", token.get(Nwgp)), token.raw() as u64 >> 28 & 0xf),
    };
    format!(
        "HEADER - TT Version:{version}{nwgp}DWGP:{wgp} DSIMD:{simd} DSA:{sa} NSA:{nsa} UCF:{ucf}DPRate:{rate} WSM:{wsm}"
    )
}
