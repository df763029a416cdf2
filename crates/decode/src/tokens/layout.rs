//! The vocabulary in which each token is described once, for the readers, the writer and the dump.

/// Declares an enum whose variants print under the given names.
macro_rules! named {
    ($(#[$meta:meta])* $name:ident { $($variant:ident $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name { $(#[doc = concat!("`", $text, "`")] $variant,)* }

        impl $name {
            #[allow(dead_code)]
            pub(crate) const ALL: &[$name] = &[$($name::$variant,)*];

            /// The name under which token dumps show it.
            pub const fn name(self) -> &'static str {
                match self { $($name::$variant => $text,)* }
            }
        }
    };
}

named! {
    /// What a token is. No family has every kind.
    Kind {
        Header "HEADER", Nop "NOP", Time "TIME", MediumTime "MEDIUM_TIME", Timestamp "TIMESTAMP",
        Misc "MISC", Inst "INST", Issue "ISSUE", Valu "VALU", ImmedOne "IMMED_ONE",
        ImmedMask "IMMED_MASK", WaveReady "WAVE_READY", NewPc "NEW_PC", WaveStart "WAVE_START",
        WaveStartExt "WAVE_START_EXT", Extension "EXTENSION", WaveAlloc "WAVE_ALLOC",
        WaveEnd "WAVE_END", ShaderData "SHADER_DATA", ShaderDataShort "SHADER_DATA_SHORT",
        Popcount1 "POPCOUNT1", Popcount3 "POPCOUNT3", LdsConfig "LDS_CONFIG",
        UtilCounter "UTIL_COUNTER", Perf "PERF", Event "EVENT", EventCs "EVENT_CS",
        EventGfx1 "EVENT_GFX1", EventSync "EVENT_SYNC", Reg "REG", RegCs "REG_CS",
        RegCsPriv "REG_CS_PRIV", RegInit "REG_INIT", AluExec "ALU_EXEC", VmemExec "VMEM_EXEC",
        Unknown "UNKNOWN",
    }
}

named! {
    /// A field of a token. From gfx10 on, `cu` is the workgroup processor within its shader array.
    Field {
        Delta "delta", Version "version", Sa "sa", Cu "cu", Simd "simd", Slot "slot", Me "me",
        Pipe "pipe", Opcode "opcode", Wave64 "wave64", Index "index", Mask "mask", Codes "codes",
        Pc "pc", Count "count", Extended "extended", Workgroup "workgroup", Type "type", Id "id",
        Compute "cs", Write "write", Address "address", Data "data", Value "value",
        NotData "not_data", Source "source", Real "real", Lost "lost", BottomOfPipe "bop",
        Unit "unit", Bank "bank", Counter0 "counter0", Counter1 "counter1", Counter2 "counter2",
        Counter3 "counter3", SpmSample "spm_sample", Rinse "gc_rinse", SaveContext "save_context",
        StallBegin "stall_begin", StallEnd "stall_end", ThrottleBegin "didt_begin",
        ThrottleEnd "didt_end", ClusterFirst "cluster_first", ClusterLast "cluster_last",
        ClusterId "cluster_id", DpRate "dp_rate", DpDerate "dp_derate",
        DoubleBuffer "double_buffer", ExcludeBarrierWait "exclude_barrier_wait",
        FastTranscendental "fast_transcendental", Nsa "nsa", Nwgp "nwgp", Wsm "wsm", Ucf "ucf",
    }
}

/// A run of bits in a token. One of width 0 is a field that the token lacks, and reads as 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bits {
    pub low: u8,
    pub width: u8,
}

impl Bits {
    pub const fn mask(self) -> u64 {
        (1 << self.width) - 1
    }

    /// This field and the one just above it, as one.
    pub const fn and(self, above: Bits) -> Bits {
        assert!(self.low + self.width == above.low);
        Bits { low: self.low, width: self.width + above.width }
    }

    /// The field's value, where it lies within the token's first 64 bits.
    #[inline(always)]
    pub const fn of(self, word: u64) -> u64 {
        word >> self.low & self.mask()
    }
}

/// One token of one family.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub kind: Kind,
    pub prefix: u8,
    pub prefix_width: u8,
    pub length_bits: u8,
    /// Cycles that the token adds on top of its delta field.
    pub delta_bias: u8,
    fields: [Bits; Field::ALL.len()],
}

impl Layout {
    /// A token with no fields, whose lowest bits spell the binary number `prefix`.
    pub const fn new(kind: Kind, prefix: &str, length_bits: u8) -> Layout {
        let fields = [Bits { low: 0, width: 0 }; Field::ALL.len()];
        Layout { kind, prefix: 0, prefix_width: 0, length_bits, delta_bias: 0, fields }
            .prefixed(prefix)
    }

    pub const fn prefixed(mut self, prefix: &str) -> Layout {
        self.prefix_width = prefix.len() as u8;
        self.prefix = match u8::from_str_radix(prefix, 2) {
            Ok(value) => value,
            Err(_) => 0,
        };
        self
    }

    pub const fn named(mut self, kind: Kind) -> Layout {
        self.kind = kind;
        self
    }

    pub const fn sized(mut self, length_bits: u8) -> Layout {
        self.length_bits = length_bits;
        self
    }

    pub const fn biased(mut self, cycles: u8) -> Layout {
        self.delta_bias = cycles;
        self
    }

    pub const fn delta(self, low: u8, high: u8) -> Layout {
        self.with(&[(Field::Delta, low, high)])
    }

    /// Adds or moves fields, each given by its lowest and highest bit.
    pub const fn with(mut self, mut fields: &[(Field, u8, u8)]) -> Layout {
        while let [(field, low, high), rest @ ..] = fields {
            self.fields[*field as usize] = Bits { low: *low, width: *high + 1 - *low };
            fields = rest;
        }
        self
    }

    pub const fn without(mut self, field: Field) -> Layout {
        self.fields[field as usize] = Bits { low: 0, width: 0 };
        self
    }

    #[inline(always)]
    pub const fn field(&self, field: Field) -> Bits {
        self.fields[field as usize]
    }

    pub const fn has(&self, field: Field) -> bool {
        self.field(field).width != 0
    }

    /// The cycles that the token at the start of `word` adds, in units of its delta.
    #[inline(always)]
    pub const fn cycles(&self, word: u64) -> i64 {
        self.field(Field::Delta).of(word) as i64 + self.delta_bias as i64
    }

    #[inline(always)]
    pub const fn matches(&self, first_byte: u8) -> bool {
        first_byte as u32 & ((1 << self.prefix_width) - 1) == self.prefix as u32
    }
}

/// All tokens of one family. A token's first byte always decides which it is.
pub(crate) struct Format {
    pub layouts: &'static [Layout],
    by_first_byte: [u8; 256],
}

impl Format {
    /// Where several prefixes fit a byte, the longest wins.
    pub const fn new(layouts: &'static [Layout]) -> Format {
        let mut by_first_byte = [0; 256];
        let mut byte = 0;
        while byte < 256 {
            let (mut index, mut longest) = (0, 0);
            while index < layouts.len() {
                if layouts[index].matches(byte as u8) && layouts[index].prefix_width >= longest {
                    longest = layouts[index].prefix_width;
                    by_first_byte[byte] = index as u8;
                }
                index += 1;
            }
            byte += 1;
        }
        Format { layouts, by_first_byte }
    }

    /// The token that starts at bit 0 of `word`.
    #[inline]
    pub const fn layout_at(&self, word: u64) -> &'static Layout {
        &self.layouts[self.by_first_byte[word as u8 as usize] as usize]
    }

    /// The form of `kind` that hardware sends, which each family lists first.
    pub const fn layout_of(&self, kind: Kind) -> Option<&'static Layout> {
        let mut layouts = self.layouts;
        while let [first, rest @ ..] = layouts {
            if first.kind as u8 == kind as u8 {
                return Some(first);
            }
            layouts = rest;
        }
        None
    }
}
