//! The settings to try after a capture that is empty or not whole.

use wavelens_analysis::{Capture, Dispatch, IssueKind};

use super::settings::Settings;

/// Why to capture again, and how. `None` if the capture is fine, or no setting can help.
pub(super) fn after(capture: &Capture, tried: &Settings) -> Option<(&'static str, Settings)> {
    let profiles = || capture.dispatches().iter().map(Dispatch::profile);
    let any_has = |kind| profiles().any(|profile| profile.health.has(kind));
    let mut next = tried.clone();
    let reason = if any_has(IssueKind::DataLost) {
        trace_less(&mut next)?;
        "tokens came faster than they could be written"
    } else if any_has(IssueKind::CutShort) {
        next.buffer = (4 * tried.buffer).min(tried.largest_buffer_mib());
        if next.buffer <= tried.buffer {
            next.buffer = tried.buffer;
            trace_less(&mut next)?;
        }
        "the trace buffer filled up"
    } else if profiles().any(|profile| !profile.kernels.is_empty()) {
        // Among many kernels, some small ones always miss the traced unit.
        return None;
    } else if let Some((engine, cu, simd)) = profiles().find_map(|profile| profile.busiest_simd()) {
        next.engines = 1u32.checked_shl(engine)?;
        (next.cu, next.simd) = (cu, (tried.generation() > 9).then_some(simd));
        "no wave ran on the traced compute unit"
    } else {
        next.engines = (tried.engines != u32::MAX).then_some(u32::MAX)?;
        "no wave ran where the traced shader engines could see it"
    };
    (next.command_line() != tried.command_line()).then_some((reason, next))
}

/// Keeps one shader engine, or else one SIMD.
fn trace_less(settings: &mut Settings) -> Option<()> {
    if !settings.engines.is_power_of_two() {
        settings.engines = 1 << settings.engines.trailing_zeros();
        settings.buffer = settings.buffer.min(settings.largest_buffer_mib());
        return Some(());
    }
    (settings.generation() == 9 && settings.simd.is_none()).then(|| settings.simd = Some(0))
}
