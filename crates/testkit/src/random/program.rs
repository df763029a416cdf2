//! Random kernels, with branches, calls, and lines that leave no token.

use fastrand::Rng;
use wavelens_decode::{CodeRange, Pc};

use crate::listing::Listing;

const LINES: &[&str] = &[
    "s_load_dword s0, s[4:5], 0x0",
    "v_add_f32_e32 v0, v1, v2",
    "v_mov_b32_e32 v0, 0",
    "v_fma_f32 v0, v1, v2, v3",
    "v_mfma_scale_f32_16x16x128_f8f6f4 a[0:3], v[0:3], v[4:7], a[0:3], v8, v9",
    "s_add_u32 s0, s1, s2",
    "s_mov_b32 s0, 0",
    "s_swappc_b64 s[30:31], s[4:5]",
    "buffer_load_dword v0, v1, s[0:3], 0 offen",
    "global_store_dword v0, v1, s[0:1]",
    "scratch_load_dword v0, off, off",
    "flat_load_dword v0, v[0:1]",
    "ds_read_b32 v0, v1",
    "image_bvh_intersect_ray v[0:3], v[4:14], s[0:3]",
    "s_waitcnt vmcnt(0)",
    "s_nop 0",
    "s_barrier_wait -1",
    "s_sendmsg sendmsg(MSG_INTERRUPT)",
    "s_delay_alu instid0(VALU_DEP_1)",
    "exp mrt0 v0, v1, v2, v3",
];

/// A kernel, as it is listed and where it is loaded.
#[derive(Clone, Copy)]
pub(super) struct Kernel {
    pub range: CodeRange,
    pub lines: u64,
}

impl Kernel {
    pub const ENTRY: u64 = 0x100;

    /// Adds a kernel to `listing`. Object 0 is listed at its raw addresses.
    pub fn new(id: u64, random: &mut Rng, silent_barriers: bool, listing: &mut Listing) -> Kernel {
        let range = CodeRange { id, base: 0x7f00_0000_0000 + (id << 20), size: 0x1000 };
        let kernel = Kernel { range, lines: random.u64(4..60) };
        // Guesses about barriers carry over from wave to wave, so such a program avoids the two
        // rules of our own that would change them: for scalar loads, and for a wave that fits whole.
        let (lines, last_line) =
            if silent_barriers { (&LINES[1..], "s_nop 0") } else { (LINES, "s_endpgm") };
        let line = |index: u64| match random.u8(..8) {
            0 => {
                let words = random.u64(..kernel.lines).wrapping_sub(index + 1);
                format!("s_cbranch_scc1 {}", words as u16)
            }
            _ => lines[random.usize(..lines.len())].to_owned(),
        };
        listing.add(kernel.pc(0), (0..kernel.lines - 1).map(line).chain([last_line.to_owned()]));
        kernel
    }

    pub fn address(&self, line: u64) -> u64 {
        self.range.base + Self::ENTRY + 4 * line
    }

    pub fn pc(&self, line: u64) -> Pc {
        match self.range.id {
            0 => Pc::new(0, self.address(line)),
            id => Pc::new(id, Self::ENTRY + 4 * line),
        }
    }
}
