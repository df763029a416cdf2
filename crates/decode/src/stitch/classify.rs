//! Reads from a line of assembly what the trace will show for it.

use crate::{Category, Pc};

/// What a line is to the stitcher.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// Runs and shows as this category.
    Traced(Category),
    /// Shows as taken or not taken.
    Branch,
    /// Runs but never shows, such as `s_delay_alu`.
    Skip,
    /// Has a scalar name that no key knows, so is taken for scalar arithmetic.
    Guessed,
    /// Is no instruction that the stitcher knows.
    Unknown,
}

const IMMED: Class = Class::Traced(Category::Immed);
const SMEM: Class = Class::Traced(Category::Smem);
const SALU: Class = Class::Traced(Category::Salu);
const VMEM: Class = Class::Traced(Category::Vmem);
const LDS: Class = Class::Traced(Category::Lds);
const BVH: Class = Class::Traced(Category::Bvh);

/// Mnemonics that came with MI400. They are plain prefixes, kept out of the key walk so that they
/// cannot steer it for older instructions.
const NEWER_PREFIXES: &[(Class, &[&str])] = &[
    (Class::Skip, &["buffer_nop", "s_set_vgpr"]),
    (IMMED, &["s_monitor", "s_wait_async", "s_wait_tensor", "s_wait_xcnt"]),
    (SALU, &["s_get_pc", "s_set_pc", "s_setprio_inc", "s_swap_pc"]),
    (VMEM, &["cluster_", "dds_", "tensor_"]),
];

/// The keys of the vendor's 0.1.6, separated by spaces.
const KEYS: &[(Class, &str)] = &[
    (Class::Skip, "s_delay s_wait_alu s_wait_dep"),
    (IMMED, "s_barrie s_clause s_decperflvl s_endpgm s_icache_inv s_incperflvl s_inst_prefetch"),
    (IMMED, "s_nop s_sendmsg s_set_inst s_sethalt s_setkill s_setprio s_setvskip s_sleep s_trap"),
    (IMMED, "s_ttrace s_version s_wakeup s_waitcnt s_wait_bvhcnt s_wait_dscnt s_wait_event"),
    (IMMED, "s_wait_expcnt s_wait_idle s_wait_kmcnt s_wait_loadcnt s_wait_samplecnt"),
    (IMMED, "s_wait_storecnt"),
    (SMEM, "s_atc s_atomic s_buffer s_dcache s_load s_memrealtime s_prefetch s_scratch s_store"),
    (SALU, "s_abs s_add s_and s_ash s_bcnt s_bf s_bit s_brev s_call s_cls s_cmov s_cmp s_cselect"),
    (SALU, "s_ctz s_cvt s_denorm s_f s_getpc s_getreg s_lsh s_max s_min s_mov s_mul s_nand s_nor"),
    (SALU, "s_not s_or s_pack s_quadmask s_round s_setpc s_setreg s_sext s_sub s_swappc s_wqm"),
    (SALU, "s_xnor s_xor"),
    (VMEM, "buffer_ global_ image_a image_g image_l image_m image_s scratch_ tbuffer_"),
    (Class::Traced(Category::Flat), "flat_"),
    (LDS, "ds_"),
    (BVH, "image_bvh"),
];

/// The keys as a machine over the letters `_` to `z`. A letter that continues no key is passed over.
struct KeyWalk {
    next: [[u16; Self::LETTERS]; Self::STATES],
    class: [Option<Class>; Self::STATES],
}

impl KeyWalk {
    const LETTERS: usize = (b'z' - b'_' + 1) as usize;
    const STATES: usize = 448;

    const fn new() -> KeyWalk {
        let mut walk =
            KeyWalk { next: [[0; Self::LETTERS]; Self::STATES], class: [None; Self::STATES] };
        let (mut groups, mut states) = (KEYS, 1);
        while let [(class, keys), later_groups @ ..] = groups {
            let (mut letters, mut state) = (keys.as_bytes(), 0);
            while let [letter, rest @ ..] = letters {
                letters = rest;
                if *letter == b' ' {
                    state = 0;
                    continue;
                }
                let next = &mut walk.next[state][(*letter - b'_') as usize];
                if *next == 0 {
                    *next = states;
                    states += 1;
                }
                state = *next as usize;
                if matches!(rest, [] | [b' ', ..]) {
                    walk.class[state] = Some(*class);
                }
            }
            groups = later_groups;
        }
        walk
    }

    fn class_of(&self, text: &str) -> Option<Class> {
        let mut state = 0;
        text.bytes().find_map(|byte| {
            let next = *self.next[state].get(usize::from(byte.wrapping_sub(b'_')))?;
            state = if next == 0 { state } else { next.into() };
            self.class[state]
        })
    }
}

static KEY_WALK: KeyWalk = KeyWalk::new();

impl Class {
    pub fn of(text: &str, gfxip: u32) -> Class {
        if text.contains("branch") {
            return Class::Branch;
        }
        if text.starts_with("v_") {
            return Class::Traced(Category::Valu);
        }
        if gfxip >= 12 && text.starts_with("ds_bvh") {
            return BVH;
        }
        // Byte by byte, since nearly all differ within three and a call to compare them costs more.
        let starts = |prefix: &&str| prefix.bytes().eq(text.bytes().take(prefix.len()));
        let is_newer = |prefixes: &[&str]| prefixes.iter().any(starts);
        let newer = NEWER_PREFIXES.iter().find(|(_, prefixes)| is_newer(prefixes));
        let otherwise = if text.starts_with("s_") { Class::Guessed } else { Class::Unknown };
        newer.map(|&(class, _)| class).or_else(|| KEY_WALK.class_of(text)).unwrap_or(otherwise)
    }

    /// The category of the same name, for lines that have one.
    pub fn category(self) -> Option<Category> {
        match self {
            Class::Traced(category) => Some(category),
            Class::Guessed => Some(Category::Salu),
            Class::Branch | Class::Skip | Class::Unknown => None,
        }
    }
}

/// The category that the stitcher expects of a line of LLVM assembly.
///
/// A branch is [`Category::Jump`]. A line that never shows in a trace, or that is not known, is
/// [`Category::None`].
pub fn classify(text: &str, gfxip: u32) -> Category {
    match Class::of(text, gfxip) {
        Class::Branch => Category::Jump,
        class => class.category().unwrap_or(Category::None),
    }
}

/// Where the branch `text` at `pc` leads, or `None` if it is no branch with a numeric offset.
pub fn branch_target(pc: Pc, text: &str) -> Option<Pc> {
    if !text.contains("branch") {
        return None;
    }
    let operand = last_operand(text).trim_start();
    let sign = usize::from(operand.starts_with(['+', '-']));
    let digits = operand[sign..].bytes().take_while(u8::is_ascii_digit).count();
    let words = i64::from(operand[..sign + digits].parse::<i32>().ok()?);
    // LLVM prints the signed 16-bit field as unsigned.
    let words = if words >= 0x8000 { words - 0x10000 } else { words };
    Some(pc.offset((4 + 4 * words) as u64))
}

/// What follows the last space outside double quotes.
fn last_operand(text: &str) -> &str {
    let (mut quoted, mut start) = (false, 0);
    for (index, byte) in text.bytes().enumerate() {
        quoted ^= byte == b'"';
        if byte == b' ' && !quoted {
            start = index + 1;
        }
    }
    &text[start..]
}
