//! The regions that traced waves name with markers or other shader data.

use std::collections::BTreeMap;
use std::io;

use wavelens_analysis::Dispatch;
use wavelens_analysis::explain::{Options, RegionKind, RegionSpan, WaveChoice};

use super::lanes::Lanes;
use super::writer::{Label, Value, Writer};

/// By wave id. It takes a pass of its own, but only if the dispatch has shader data.
pub(super) fn regions(dispatch: &Dispatch) -> BTreeMap<u64, Vec<RegionSpan>> {
    if dispatch.profile().engines.iter().all(|engine| engine.counts.shader_data == 0) {
        return BTreeMap::new();
    }
    let mut options = Options::modelled(wavelens_analysis::explain::Modelling::None);
    options.waves = WaveChoice::All;
    let waves = dispatch.explain(&options).kernels.into_iter().flat_map(|it| it.wave_details);
    waves.map(|wave| (wave.name.id, wave.regions)).collect()
}

/// Writes the regions of one wave, which ends at `end_cycle`. `time` places a cycle on the axis.
pub(super) fn write(
    writer: &mut Writer<'_>,
    lanes: &mut Lanes,
    (regions, end_cycle): (&[RegionSpan], i64),
    time: impl Fn(i64) -> u64,
) -> io::Result<()> {
    // A word can arrive after its wave has ended.
    let cycles =
        || regions.iter().flat_map(|region| [region.begin, region.end.unwrap_or(end_cycle)]);
    let Some((first, last)) = cycles().min().zip(cycles().max()) else { return Ok(()) };
    let track = lanes.reserve(writer, (time(first), time(last)))?;
    regions.iter().try_for_each(|region| {
        let arguments: &[_] =
            if region.end.is_none() { &[("unclosed", Value::Number(1))] } else { &[] };
        let label = Label { category: "marker", name: &region.name, arguments };
        let span = (time(region.begin), time(region.end.unwrap_or(last)));
        match region.kind {
            RegionKind::Point => writer.instant(track, span.0, label),
            _ => writer.slice(track, span, label),
        }
    })
}

#[cfg(test)]
mod tests {
    use prost::Message;
    use wavelens_analysis::decode::Family;
    use wavelens_analysis::{Capture, OpenOptions};
    use wavelens_testkit::script::Script;

    use crate::perfetto::proto::Packet;

    #[derive(Message)]
    struct Trace {
        #[prost(message, repeated, tag = "1")]
        packets: Vec<Packet>,
    }

    #[test]
    fn each_wave_has_its_own_regions_under_its_slot() {
        let folder = tempfile::tempdir().unwrap();
        let code = "s_ttracedata | data 6 \n s_nop 0 | stall 100 200 \n s_ttracedata | data 7";
        Script::new(Family::Gfx9, code)
            .waves([([0, 0, 0], 100), ([0, 1, 3], 1000)])
            .save(folder.path(), 1);
        let capture = Capture::open(&[folder.path()], &OpenOptions::default()).unwrap();
        let mut bytes = Vec::new();
        crate::perfetto::write(&mut bytes, capture.dispatches()).unwrap();

        let packets = Trace::decode(&*bytes).unwrap().packets;
        let mut names = packets.iter().flat_map(|it| &it.interned).flat_map(|it| &it.names);
        let first_region = names.find(|name| name.text == "data 0x6").unwrap().id;
        for (track, cycles) in [("slot 0 markers", 108), ("slot 3 markers", 208)] {
            let mut tracks = packets.iter().flat_map(|packet| &packet.track);
            let track = tracks.find(|it| it.name.as_deref() == Some(track)).unwrap().id;
            let events = packets.iter().filter_map(|it| it.timestamp.zip(it.event.as_ref()));
            let events: Vec<_> = events.filter(|(_, event)| event.track == track).collect();
            assert_eq!((events.len(), events[0].1.name_id), (4, Some(first_region)));
            assert_eq!(events[1].0 - events[0].0, cycles);
        }
    }
}
