//! The metadata note: what the compiler says of each kernel.

use std::collections::HashMap;

use rmpv::Value;
use rmpv::decode::read_value_with_max_depth;

use crate::error::{Error, Result};

/// Real notes reach about 15, as the reader counts two steps for each level.
const MAX_DEPTH: usize = 64;

/// The compiler's account of a kernel. Assembly written by hand may leave anything out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelMetadata {
    /// Vector registers in use. Occupancy follows the descriptor's count instead.
    pub vgprs: Option<u32>,
    /// Accumulation registers in use.
    pub agprs: Option<u32>,
    /// Scalar registers in use, VCC and the other special ones included.
    pub sgprs: Option<u32>,
    /// Vector registers spilled.
    pub vgpr_spills: Option<u32>,
    /// Scalar registers spilled.
    pub sgpr_spills: Option<u32>,
    /// The most work-items that a workgroup may have.
    pub max_workgroup_size: Option<u32>,
    /// The only workgroup shape that the kernel accepts, if it fixes one.
    pub required_workgroup_size: Option<[u32; 3]>,
}

#[derive(Debug, Default)]
pub(crate) struct Metadata {
    /// The target id, such as `amdgcn-amd-amdhsa--gfx942:xnack-`.
    pub target: Option<String>,
    /// By the name of the kernel's function symbol.
    pub kernels: HashMap<String, KernelMetadata>,
}

impl Metadata {
    pub fn parse(mut note: &[u8]) -> Result<Self> {
        let root = read_value_with_max_depth(&mut note, MAX_DEPTH)
            .map_err(|cause| Error::malformed(cause).about("damaged metadata note"))?;
        let kernels = root["amdhsa.kernels"].as_array().into_iter().flatten();
        Ok(Self {
            target: root["amdhsa.target"].as_str().map(str::to_owned),
            kernels: kernels.filter_map(kernel).collect(),
        })
    }
}

fn kernel(entry: &Value) -> Option<(String, KernelMetadata)> {
    let count = |value: &Value| u32::try_from(value.as_u64()?).ok();
    let shape = |value: &Value| Some([count(&value[0])?, count(&value[1])?, count(&value[2])?]);
    let metadata = KernelMetadata {
        vgprs: count(&entry[".vgpr_count"]),
        agprs: count(&entry[".agpr_count"]),
        sgprs: count(&entry[".sgpr_count"]),
        vgpr_spills: count(&entry[".vgpr_spill_count"]),
        sgpr_spills: count(&entry[".sgpr_spill_count"]),
        max_workgroup_size: count(&entry[".max_flat_workgroup_size"]),
        required_workgroup_size: shape(&entry[".reqd_workgroup_size"]),
    };
    Some((entry[".symbol"].as_str()?.strip_suffix(".kd")?.to_owned(), metadata))
}
