//! Names the kernel that a wave started in.

use std::sync::Arc;

use wavelens_analysis::Profile;
use wavelens_analysis::decode::Pc;

/// The name that `stats` uses; for a kernel with no traced wave, that of its symbol.
pub(crate) fn name(profile: &Profile, entry: Pc) -> Option<&Arc<str>> {
    let traced = profile.kernels.iter().find(|kernel| kernel.entries.contains(&entry));
    traced.map(|kernel| &kernel.name).or_else(|| Some(profile.listing.symbol_at(entry)?.name()))
}
