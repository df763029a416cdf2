//! Which GPU a capture is for.

use std::fs;

use wavelens_machine::Target;

/// Where the amdgpu driver describes each CPU and GPU.
const NODES: &str = "/sys/class/kfd/kfd/topology/nodes";

/// A GPU, as far as the options of a capture depend on it.
#[derive(Clone, Debug)]
pub(super) struct Gpu {
    pub name: String,
    /// 9 for gfx942, 12 for gfx1201.
    pub generation: u32,
    /// Its shader engines, or else those of the largest product with its name.
    pub engines: Option<u32>,
}

impl Gpu {
    pub fn parse(text: &str) -> Result<Gpu, String> {
        let name = text.trim().to_lowercase();
        let digits = name.strip_prefix("gfx").and_then(|rest| rest.split(':').next());
        let generation =
            digits.and_then(|digits| digits.get(..digits.len().checked_sub(2)?)?.parse().ok());
        let engines = Target::named(&name).and_then(|target| Some(*target.chip?.engines));
        match generation {
            Some(generation @ 9..) => Ok(Gpu { name, generation, engines }),
            _ => Err("expected a target from gfx9 on, such as gfx942 or gfx1100".into()),
        }
    }

    /// Of the GPUs with `indexes`, or of all, the one with the most SIMDs. That passes over one
    /// which is built into the CPU.
    pub fn of_this_machine(indexes: &[usize]) -> Option<Gpu> {
        let mut nodes: Vec<_> =
            fs::read_dir(NODES).ok()?.flatten().map(|node| node.path()).collect();
        nodes.sort_by_key(|node| (node.as_os_str().len(), node.clone()));
        let nodes =
            nodes.iter().filter_map(|node| fs::read_to_string(node.join("properties")).ok());
        Gpu::largest(nodes, indexes)
    }

    fn largest(nodes: impl Iterator<Item = String>, indexes: &[usize]) -> Option<Gpu> {
        let number = |properties: &str, name: &str| -> Option<u32> {
            properties.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok())
        };
        let gpus = nodes.filter(|node| number(node, "simd_count ") > Some(0)).enumerate();
        let wanted = gpus.filter(|(index, _)| indexes.is_empty() || indexes.contains(index));
        let (_, node) = wanted.max_by_key(|(_, node)| number(node, "simd_count "))?;
        let version = number(&node, "gfx_target_version ")?;
        let name = format!("gfx{}{:x}{:x}", version / 10_000, version / 100 % 100, version % 100);
        let arrays = number(&node, "array_count ").zip(number(&node, "simd_arrays_per_engine "));
        let (gpu, engines) =
            (Gpu::parse(&name).ok()?, arrays.and_then(|(all, each)| all.checked_div(each)));
        Some(Gpu { engines: engines.or(gpu.engines), ..gpu })
    }
}

#[test]
fn the_largest_gpu_is_chosen_among_cpus_and_gpus() {
    let node = |(simds, version)| {
        format!(
            "simd_count {simds}\ngfx_target_version {version}\narray_count 8\nsimd_arrays_per_engine 2\n"
        )
    };
    let nodes = || [(0, 0), (4, 100_306), (416, 90_010)].map(node).into_iter();
    let gpu = Gpu::largest(nodes(), &[]).unwrap();
    assert_eq!((gpu.name.as_str(), gpu.generation, gpu.engines), ("gfx90a", 9, Some(4)));
    assert_eq!(Gpu::largest(nodes(), &[0]).unwrap().name, "gfx1036");
    assert!(Gpu::largest(nodes().take(1), &[]).is_none());
}
