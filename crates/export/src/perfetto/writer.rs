//! Writes tracks and events as one sequence of packets, with each text once.

use std::io::{self, Write};

use prost::Message;
use rustc_hash::FxHashMap;

use super::proto::{self, Event, EventType, Interned, InternedText, Packet, Track};
use crate::FORMAT_VERSION;

/// The key of `Trace.packet`: field 1, with a length.
const PACKET_KEY: u8 = 1 << 3 | 2;

#[derive(Clone, Copy)]
pub(super) struct TrackId(u64);

#[derive(Clone, Copy)]
pub(super) enum Value<'a> {
    Number(u64),
    Address(u64),
    Text(&'a str),
    /// A text that many events have.
    Common(&'a str),
}

/// What a slice or an instant shows.
#[derive(Clone, Copy)]
pub(super) struct Label<'a> {
    pub(super) category: &'a str,
    pub(super) name: &'a str,
    pub(super) arguments: &'a [(&'a str, Value<'a>)],
}

#[derive(Clone, Copy)]
enum Pool {
    Category,
    Name,
    ArgumentName,
    ArgumentText,
}

pub(super) struct Writer<'a> {
    out: &'a mut dyn Write,
    bytes: Vec<u8>,
    tracks: u64,
    pools: [FxHashMap<Box<str>, u64>; 4],
    /// The texts that the next packet must define.
    new_texts: Option<Box<Interned>>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(out: &'a mut dyn Write) -> io::Result<Writer<'a>> {
        let pools = Default::default();
        let mut writer = Writer { out, bytes: Vec::new(), tracks: 0, pools, new_texts: None };
        writer.packet(Packet { sequence_flags: proto::STATE_CLEARED, ..Packet::default() })?;
        Ok(writer)
    }

    /// Marks the trace with its format version and the unit of its times.
    pub(super) fn sign(&mut self, time: u64, time_unit: &str) -> io::Result<()> {
        let track =
            self.track(None, Track { name: Some("Wavelens".into()), ..Track::default() })?;
        let arguments = &[
            ("format_version", Value::Number(FORMAT_VERSION.into())),
            ("time_unit", Value::Text(time_unit)),
        ];
        self.instant(track, time, Label { category: "about", name: "wavelens", arguments })
    }

    pub(super) fn track(&mut self, parent: Option<TrackId>, track: Track) -> io::Result<TrackId> {
        self.tracks += 1;
        let track = Track { id: self.tracks, parent: parent.map(|parent| parent.0), ..track };
        self.packet(Packet { track: Some(track.into()), ..Packet::default() })?;
        Ok(TrackId(self.tracks))
    }

    /// A track that stands among its siblings by `rank`, as its own children do.
    pub(super) fn ranked(
        &mut self,
        parent: Option<TrackId>,
        name: &str,
        rank: i32,
    ) -> io::Result<TrackId> {
        self.track(
            parent,
            Track { child_ordering: Some(proto::ORDER_BY_RANK), ..named(name, rank) },
        )
    }

    pub(super) fn counter_track(
        &mut self,
        parent: TrackId,
        name: &str,
        rank: i32,
    ) -> io::Result<TrackId> {
        self.track(Some(parent), Track { counter: Some(()), ..named(name, rank) })
    }

    /// Slices of one track must nest. Of two that begin together, the outer is written first.
    pub(super) fn slice(
        &mut self,
        track: TrackId,
        (begin, end): (u64, u64),
        label: Label<'_>,
    ) -> io::Result<()> {
        let event = self.labelled(label);
        self.event(track, begin, EventType::Begin, event)?;
        self.event(track, end.max(begin), EventType::End, Event::default())
    }

    pub(super) fn instant(
        &mut self,
        track: TrackId,
        time: u64,
        label: Label<'_>,
    ) -> io::Result<()> {
        let event = self.labelled(label);
        self.event(track, time, EventType::Instant, event)
    }

    pub(super) fn count(&mut self, track: TrackId, time: u64, value: i64) -> io::Result<()> {
        let event = Event { counter_value: Some(value), ..Event::default() };
        self.event(track, time, EventType::Counter, event)
    }

    fn labelled(&mut self, label: Label<'_>) -> Event {
        let argument = |&(name, value): &(&str, Value<'_>)| {
            let name_id = self.intern(Pool::ArgumentName, name);
            let mut argument = proto::Argument { name_id, ..Default::default() };
            match value {
                Value::Number(number) => argument.number = Some(number),
                Value::Address(address) => argument.address = Some(address),
                Value::Text(text) => argument.text = Some(text.to_owned()),
                Value::Common(text) => {
                    argument.text_id = Some(self.intern(Pool::ArgumentText, text))
                }
            }
            argument
        };
        Event {
            arguments: label.arguments.iter().map(argument).collect(),
            category_id: Some(self.intern(Pool::Category, label.category)),
            name_id: Some(self.intern(Pool::Name, label.name)),
            ..Event::default()
        }
    }

    fn intern(&mut self, pool: Pool, text: &str) -> u64 {
        let ids = &mut self.pools[pool as usize];
        if let Some(id) = ids.get(text) {
            return *id;
        }
        let (id, new) = (ids.len() as u64 + 1, self.new_texts.get_or_insert_default());
        ids.insert(text.into(), id);
        let list = match pool {
            Pool::Category => &mut new.categories,
            Pool::Name => &mut new.names,
            Pool::ArgumentName => &mut new.argument_names,
            Pool::ArgumentText => &mut new.argument_texts,
        };
        list.push(InternedText { id, text: text.to_owned() });
        id
    }

    fn event(
        &mut self,
        track: TrackId,
        time: u64,
        kind: EventType,
        event: Event,
    ) -> io::Result<()> {
        let packet = Packet {
            timestamp: Some(time),
            sequence_flags: if event.name_id.is_some() { proto::NEEDS_STATE } else { 0 },
            event: Some(Event { track: track.0, event_type: kind as i32, ..event }),
            interned: self.new_texts.take(),
            ..Packet::default()
        };
        self.packet(packet)
    }

    fn packet(&mut self, packet: Packet) -> io::Result<()> {
        self.bytes.clear();
        self.bytes.push(PACKET_KEY);
        Packet { sequence_id: 1, ..packet }.encode_length_delimited(&mut self.bytes)?;
        self.out.write_all(&self.bytes)
    }
}

fn named(name: &str, rank: i32) -> Track {
    Track { name: Some(name.to_owned()), rank: Some(rank), ..Track::default() }
}
