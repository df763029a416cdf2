//! GPU names, and the few traits of a GPU that reading its code depends on.

/// The `EF_AMDGPU_MACH` numbers of ELF headers.
#[rustfmt::skip]
const MACHINES: &[(u8, &str)] = &[
    (0x20, "gfx600"), (0x21, "gfx601"), (0x3a, "gfx602"), (0x22, "gfx700"), (0x23, "gfx701"),
    (0x24, "gfx702"), (0x25, "gfx703"), (0x26, "gfx704"), (0x3b, "gfx705"), (0x28, "gfx801"),
    (0x29, "gfx802"), (0x2a, "gfx803"), (0x3c, "gfx805"), (0x2b, "gfx810"),
    (0x2c, "gfx900"), (0x2d, "gfx902"), (0x2e, "gfx904"), (0x2f, "gfx906"), (0x30, "gfx908"),
    (0x31, "gfx909"), (0x3f, "gfx90a"), (0x32, "gfx90c"), (0x40, "gfx940"), (0x4b, "gfx941"),
    (0x4c, "gfx942"), (0x4f, "gfx950"), (0x51, "gfx9-generic"), (0x5f, "gfx9-4-generic"),
    (0x33, "gfx1010"), (0x34, "gfx1011"), (0x35, "gfx1012"), (0x42, "gfx1013"), (0x36, "gfx1030"),
    (0x37, "gfx1031"), (0x38, "gfx1032"), (0x39, "gfx1033"), (0x3e, "gfx1034"), (0x3d, "gfx1035"),
    (0x45, "gfx1036"), (0x52, "gfx10-1-generic"), (0x53, "gfx10-3-generic"),
    (0x41, "gfx1100"), (0x46, "gfx1101"), (0x47, "gfx1102"), (0x44, "gfx1103"), (0x43, "gfx1150"),
    (0x4a, "gfx1151"), (0x55, "gfx1152"), (0x58, "gfx1153"), (0x54, "gfx11-generic"),
    (0x48, "gfx1200"), (0x4e, "gfx1201"), (0x49, "gfx1250"), (0x5a, "gfx1251"),
    (0x59, "gfx12-generic"),
];

#[derive(Debug)]
pub(crate) struct Gpu {
    pub name: String,
    /// 9 for gfx942, 11 for gfx1100.
    pub generation: u32,
}

impl Gpu {
    pub fn from_machine(machine: u8) -> Option<Self> {
        Self::from_name(MACHINES.iter().find(|(number, _)| *number == machine)?.1)
    }

    /// Reads a target id, such as `amdgcn-amd-amdhsa--gfx942:xnack-`.
    pub fn from_target(target: &str) -> Option<Self> {
        Self::from_name(target[target.find("gfx")?..].split(':').next()?)
    }

    fn from_name(name: &str) -> Option<Self> {
        let version = name.strip_prefix("gfx")?;
        if !version.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
            return None;
        }
        let generation = match version.split_once('-') {
            Some((generation, _)) => generation,
            None => &version[..version.len().checked_sub(2)?],
        };
        Some(Self { name: name.to_owned(), generation: generation.parse().ok()? })
    }

    /// Whether ordinary and accumulation registers share one file, as from CDNA 2 on.
    pub fn has_unified_vgprs(&self) -> bool {
        ["gfx90a", "gfx94", "gfx95", "gfx9-4"].iter().any(|prefix| self.name.starts_with(prefix))
    }

    pub fn is_gfx125x(&self) -> bool {
        ["gfx125", "gfx12-5"].iter().any(|prefix| self.name.starts_with(prefix))
    }
}
