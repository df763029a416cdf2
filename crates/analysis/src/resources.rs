//! A kernel's resources, each from the best source that the capture has.

use serde::Serialize;
use wavelens_machine::{Assumption, Choice, Target};

use crate::{Dispatch, KernelProfile, Symbol};

/// What a kernel occupies. The code object comes first, then `kernel_trace.csv`, `results.json`
/// and the trace's own record of the launch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Resources {
    /// Vector registers reserved for each lane, accumulation registers included.
    pub vgprs: Option<u32>,
    /// How many of those are accumulation registers.
    pub agprs: Option<u32>,
    /// Scalar registers.
    pub sgprs: Option<u32>,
    /// LDS for each workgroup: the most that any source states, since some lack the dynamic part.
    pub lds_bytes: Option<u32>,
    /// Whether that is only the static part. Only the trace and `results.json` state it all.
    pub lds_is_least: bool,
    /// Scratch for each work-item.
    pub scratch_bytes: Option<u32>,
    /// Vector registers spilled.
    pub vgpr_spills: Option<u32>,
    /// Scalar registers spilled.
    pub sgpr_spills: Option<u32>,
    /// Lanes of a wave.
    pub wave_size: Option<u32>,
    /// Whether a workgroup may spread over both compute units of a WGP.
    pub wgp_mode: Option<bool>,
    /// Work-items of a workgroup in x, y and z.
    pub workgroup_size: Option<[u32; 3]>,
    /// Work-items of the grid in x, y and z.
    pub grid_size: Option<[u32; 3]>,
}

impl Resources {
    /// What a code object says of one of its kernels.
    pub fn of_kernel(
        object: &wavelens_codeobj::CodeObject,
        kernel: &wavelens_codeobj::Symbol,
    ) -> Option<Resources> {
        let (descriptor, metadata) =
            (object.descriptor(kernel)?, object.metadata(kernel).ok().flatten());
        Some(Resources {
            vgprs: Some(descriptor.vgprs),
            agprs: metadata.and_then(|note| note.agprs),
            sgprs: metadata.and_then(|note| note.sgprs).or(descriptor.sgprs),
            lds_bytes: Some(descriptor.lds_bytes),
            lds_is_least: false,
            scratch_bytes: Some(descriptor.scratch_bytes),
            vgpr_spills: metadata.and_then(|note| note.vgpr_spills),
            sgpr_spills: metadata.and_then(|note| note.sgpr_spills),
            wave_size: Some(descriptor.wave_size),
            wgp_mode: Some(descriptor.wgp_mode),
            workgroup_size: metadata.and_then(|note| note.required_workgroup_size),
            grid_size: None,
        })
    }

    /// The work-items of a workgroup.
    pub(crate) fn workgroup_items(&self) -> Option<u32> {
        self.workgroup_size.map(|size| size.into_iter().fold(1, u32::saturating_mul))
    }

    /// What the occupancy follows from.
    pub(crate) fn demand(&self) -> wavelens_machine::Demand {
        wavelens_machine::Demand {
            vgprs: self.vgprs,
            agprs: self.agprs,
            sgprs: self.sgprs,
            lds_bytes: self.lds_bytes,
            is_lower_bound: self.vgprs.is_none() || self.lds_is_least,
            workgroup_items: self.workgroup_items(),
            wave_size: self.wave_size,
            wgp_mode: self.wgp_mode,
        }
    }

    /// Fills gaps from a source that counts ordinary and accumulation registers apart.
    fn fill(&mut self, [ordinary, accumulation, scalar, lds, scratch]: [Option<u32>; 5]) {
        self.vgprs =
            self.vgprs.or(ordinary.map(|count| count.saturating_add(accumulation.unwrap_or(0))));
        self.agprs = self.agprs.or(accumulation);
        self.sgprs = self.sgprs.or(scalar);
        self.lds_bytes = self.lds_bytes.max(lds);
        self.scratch_bytes = self.scratch_bytes.or(scratch);
    }
}

impl Dispatch {
    /// The resources of one of the kernels of this dispatch's [`profile`](Self::profile).
    pub fn resources(&self, kernel: &KernelProfile) -> Resources {
        let (symbol, target) = (kernel.symbol.as_ref(), self.target().target);
        let mut all =
            symbol.and_then(|symbol| self.resources_in_object(symbol)).unwrap_or_default();
        if let Some(launch) = self.profile().launch_of(&self.recording, kernel) {
            all.fill([
                launch.vgprs,
                launch.agprs,
                launch.sgprs,
                launch.lds_bytes,
                launch.scratch_bytes,
            ]);
            (all.workgroup_size, all.grid_size) =
                (Some(launch.workgroup_size), Some(launch.grid_size));
        }
        if all.vgprs.is_none()
            && let Some(symbol) = symbol
            && let Some(listed) = self.recording.listed_kernel(symbol)
        {
            let (lds, scratch) = (listed.group_segment_size, listed.private_segment_size);
            all.fill([
                listed.arch_vgpr_count,
                listed.accum_vgpr_count,
                listed.sgpr_count,
                lds,
                scratch,
            ]);
        }
        let has_all_lds =
            self.profile().launch_of(&self.recording, kernel).is_some_and(|it| it.has_all_lds);
        all.lds_is_least = all.lds_bytes.is_some() && !has_all_lds;
        if let Some(launch) = kernel.launch {
            // On RDNA the record's register count depends on a wave size that it does not state.
            let stated = |count| target.launch_states_registers.then_some(count);
            let lds = self.lds_bytes_of(&launch);
            all.lds_is_least &= lds.is_none();
            all.fill([stated(launch.vgprs), None, stated(launch.sgprs), lds, None]);
            // The kernel trace can state half of what a gfx9 launch reserved.
            all.vgprs = all.vgprs.max(stated(launch.vgprs));
            let has_size = !launch.workgroup_size.contains(&0);
            all.workgroup_size = all.workgroup_size.or(has_size.then_some(launch.workgroup_size));
        }
        let only_size = (!*target.has_wgps && self.gfxip().is_some()).then_some(*target.wave_size);
        all.wave_size = all.wave_size.or(only_size);
        all
    }

    /// gfx9 traces do not tell gfx950, whose LDS blocks are larger, from older GPUs.
    fn lds_bytes_of(&self, launch: &wavelens_decode::Dispatch) -> Option<u32> {
        let bytes = |target: &Target| launch.lds_blocks.checked_mul(*target.launch_lds_block_bytes);
        let Choice { target, assumption, .. } = self.target();
        match assumption {
            _ if launch.lds_blocks == 0 => Some(launch.lds_bytes),
            Some(Assumption::SeveralFit(all))
                if all.iter().any(|it| bytes(it) != bytes(target)) =>
            {
                None
            }
            _ => bytes(target),
        }
    }

    fn resources_in_object(&self, symbol: &Symbol) -> Option<Resources> {
        let object = self.code_object(symbol.pc.code_object)?;
        let kernel = object.symbols().iter().find(|kernel| *kernel.name == *symbol.mangled)?;
        Resources::of_kernel(object, kernel)
    }
}
