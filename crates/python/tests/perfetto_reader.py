"""Reads a trace with Perfetto's own message classes, and pairs events as its importer does."""

from collections import defaultdict
from typing import NamedTuple

from perfetto.protos.perfetto.trace.perfetto_trace_pb2 import Trace, TracePacket, TrackEvent

POOLS = (
    "event_categories",
    "event_names",
    "debug_annotation_names",
    "debug_annotation_string_values",
)


class Slice(NamedTuple):
    track: int
    category: str
    name: str
    begin: int
    duration: int
    depth: int
    arguments: dict


class Timeline:
    def __init__(self, path):
        data = path.read_bytes()
        trace = Trace.FromString(data)
        trace.DiscardUnknownFields()
        assert trace.ByteSize() == len(data), "the trace has fields that Perfetto does not know"
        assert trace.packet[0].sequence_flags == TracePacket.SEQ_INCREMENTAL_STATE_CLEARED
        assert {packet.trusted_packet_sequence_id for packet in trace.packet} == {1}

        self.tracks, self.slices, self.counters = {}, [], defaultdict(list)
        self._texts, self._events = {pool: {} for pool in POOLS}, defaultdict(list)
        for packet in trace.packet:
            self._read(packet)
        for track, events in self._events.items():
            self._pair(track, events)

    def of(self, *categories):
        return [each for each in self.slices if each.category in categories]

    def path(self, track):
        """The names of a track's ancestors, and its own."""
        parent = self.tracks[track].parent_uuid
        return (*(self.path(parent) if parent else ()), self.tracks[track].name)

    def _read(self, packet):
        if packet.HasField("track_descriptor"):
            self.tracks[packet.track_descriptor.uuid] = packet.track_descriptor
        if packet.HasField("interned_data"):
            for pool, texts in self._texts.items():
                for text in getattr(packet.interned_data, pool):
                    texts[text.iid] = text.str.decode() if pool == POOLS[3] else text.name
        if packet.HasField("track_event"):
            event = packet.track_event
            assert self.tracks[event.track_uuid].HasField("counter") == (
                event.type == TrackEvent.TYPE_COUNTER
            )
            if event.type == TrackEvent.TYPE_COUNTER:
                self.counters[event.track_uuid].append((packet.timestamp, event.counter_value))
            else:
                label = None if event.type == TrackEvent.TYPE_SLICE_END else self._label(event)
                self._events[event.track_uuid].append((packet.timestamp, event.type, label))

    def _label(self, event):
        categories, names, argument_names, argument_texts = self._texts.values()
        arguments = {}
        for argument in event.debug_annotations:
            kind = argument.WhichOneof("value")
            value = getattr(argument, kind)
            is_interned = kind == "string_value_iid"
            arguments[argument_names[argument.name_iid]] = (
                argument_texts[value] if is_interned else value
            )
        return categories[event.category_iids[0]], names[event.name_iid], arguments

    def _pair(self, track, events):
        stack = []
        for time, kind, label in sorted(events, key=lambda event: event[0]):
            if kind != TrackEvent.TYPE_SLICE_END:
                stack.append((time, *label))
            if kind != TrackEvent.TYPE_SLICE_BEGIN:
                begin, category, name, arguments = stack.pop()
                self.slices.append(
                    Slice(track, category, name, begin, time - begin, len(stack), arguments)
                )
        assert not stack, "a slice never ends"
