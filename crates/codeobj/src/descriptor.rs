//! The kernel descriptor: what the hardware reserves for each wave and workgroup.

use crate::gpu::Gpu;

/// The resources that a kernel reserves, which can be more than it uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelDescriptor {
    /// Static LDS per workgroup. Dynamic LDS is added at launch and is not here.
    pub lds_bytes: u32,
    /// Scratch per work-item.
    pub scratch_bytes: u32,
    /// The size of the kernel's arguments.
    pub kernarg_bytes: u32,
    /// Vector registers per lane in whole encoding blocks, accumulation registers included. It is
    /// not yet rounded up to the allocation granule.
    pub vgprs: u32,
    /// Which of those is the first accumulation register, from gfx90a to gfx950.
    pub first_accumulation_vgpr: Option<u32>,
    /// Scalar registers in blocks of 8, up to gfx9. Later GPUs give every wave all of them.
    pub sgprs: Option<u32>,
    /// Scalar registers that are filled before the wave starts.
    pub user_sgprs: u32,
    /// Registers preloaded with arguments. If any, waves start 256 bytes after the symbol.
    pub preloaded_kernarg_sgprs: u32,
    /// Lanes per wave: 32 or 64.
    pub wave_size: u32,
    /// Whether a workgroup may spread over both compute units of a WGP, from gfx10 on.
    pub wgp_mode: bool,
    /// Whether waves get scratch memory.
    pub scratch_enabled: bool,
    /// Whether the stack can outgrow `scratch_bytes`.
    pub uses_dynamic_stack: bool,
}

impl KernelDescriptor {
    pub(crate) fn parse(bytes: &[u8; 64], gpu: &Gpu) -> Self {
        let (words, _) = bytes.as_chunks::<4>();
        let word = |offset: usize| u32::from_le_bytes(words[offset / 4]);
        let bits = |offset, first: u32, count: u32| (word(offset) >> first) & ((1 << count) - 1);
        let [rsrc3, rsrc1, rsrc2, properties] = [44, 48, 52, 56];

        let is_rdna = gpu.generation >= 10;
        let wave32 = gpu.is_gfx125x() || (is_rdna && bits(properties, 10, 1) == 1);
        let vgpr_block = match (gpu.is_gfx125x(), wave32 || gpu.has_unified_vgprs()) {
            (true, _) => 16,
            (false, true) => 8,
            (false, false) => 4,
        };
        Self {
            lds_bytes: word(0),
            scratch_bytes: word(4),
            kernarg_bytes: word(8),
            vgprs: (bits(rsrc1, 0, 6) + 1) * vgpr_block,
            first_accumulation_vgpr: gpu.has_unified_vgprs().then(|| (bits(rsrc3, 0, 6) + 1) * 4),
            sgprs: (!is_rdna).then(|| (bits(rsrc1, 6, 4) + 1) * 8),
            user_sgprs: bits(rsrc2, 1, if gpu.is_gfx125x() { 6 } else { 5 }),
            preloaded_kernarg_sgprs: bits(properties, 16, 7),
            wave_size: if wave32 { 32 } else { 64 },
            wgp_mode: is_rdna && bits(rsrc1, 29, 1) == 1,
            scratch_enabled: bits(rsrc2, 0, 1) == 1,
            uses_dynamic_stack: bits(properties, 11, 1) == 1,
        }
    }
}
