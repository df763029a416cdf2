//! Describes this process and its machine for the trace's metadata.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};

use wavelens_tracefile::format::Origin;

pub(crate) fn of_this_process(start_ns: u64) -> Origin {
    let command = std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    let mut origin = Origin { pid: std::process::id(), start_ns, command, ..Origin::default() };
    let mut hasher = DefaultHasher::new();
    for (key, path) in [
        ("machine_id", "/etc/machine-id"),
        ("system_name", "/proc/sys/kernel/ostype"),
        ("hostname", "/proc/sys/kernel/hostname"),
        ("release", "/proc/sys/kernel/osrelease"),
        ("version", "/proc/sys/kernel/version"),
        ("domain_name", "/proc/sys/kernel/domainname"),
    ] {
        let value = fs::read_to_string(path).unwrap_or_default();
        value.hash(&mut hasher);
        origin.node.insert(key.into(), value.trim().into());
    }
    origin.node.insert("hardware_name".into(), std::env::consts::ARCH.into());
    // Short enough for readers whose numbers are doubles.
    let hash = hasher.finish() as u32;
    origin.node.extend(["id", "hash"].map(|key| (key.into(), hash.into())));
    origin
}
