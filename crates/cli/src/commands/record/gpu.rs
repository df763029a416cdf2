//! Which generation of GPU a capture is for.

use std::fs;

/// Where the amdgpu driver describes each CPU and GPU.
const NODES: &str = "/sys/class/kfd/kfd/topology/nodes";

/// A GPU, as far as the options of a capture depend on it.
#[derive(Clone, Debug)]
pub(super) struct Gpu {
    pub name: String,
    /// 9 for gfx942, 12 for gfx1201.
    pub generation: u32,
}

impl Gpu {
    pub fn parse(text: &str) -> Result<Gpu, String> {
        let name = text.trim().to_lowercase();
        let digits = name.strip_prefix("gfx").and_then(|rest| rest.split(':').next());
        let generation =
            digits.and_then(|digits| digits.get(..digits.len().checked_sub(2)?)?.parse().ok());
        match generation {
            Some(generation @ 9..) => Ok(Gpu { name, generation }),
            _ => Err("expected a target from gfx9 on, such as gfx942 or gfx1100".into()),
        }
    }

    /// The GPU with the most SIMDs, which passes over one that is built into the CPU.
    pub fn of_this_machine() -> Option<Gpu> {
        let nodes = fs::read_dir(NODES).ok()?.flatten();
        Gpu::largest(
            nodes.filter_map(|node| fs::read_to_string(node.path().join("properties")).ok()),
        )
    }

    fn largest(nodes: impl Iterator<Item = String>) -> Option<Gpu> {
        let number = |properties: &str, name: &str| -> Option<u32> {
            properties.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok())
        };
        let gpus = nodes.filter_map(|node| {
            number(&node, "simd_count ").zip(number(&node, "gfx_target_version "))
        });
        let (_, version) = gpus.max()?;
        Gpu::parse(&format!("gfx{}{:x}{:x}", version / 10_000, version / 100 % 100, version % 100))
            .ok()
    }
}

#[test]
fn the_largest_gpu_is_chosen_among_cpus_and_gpus() {
    let node = |(simds, version)| {
        format!("cpu_cores_count 0\nsimd_count {simds}\ngfx_target_version {version}\n")
    };
    let gpu = Gpu::largest([(0, 0), (4, 100_306), (416, 90_010)].map(node).into_iter()).unwrap();
    assert_eq!((gpu.name.as_str(), gpu.generation), ("gfx90a", 9));
    assert!(Gpu::largest([node((0, 0))].into_iter()).is_none());
}
