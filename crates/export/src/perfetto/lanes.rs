//! One row of the timeline for slices that may overlap without nesting.

use std::collections::BTreeSet;
use std::io;

use super::writer::{Label, TrackId, Writer};

/// Sibling tracks of one name, which Perfetto shows as one. Slices may come in any order.
pub(super) struct Lanes {
    parent: TrackId,
    name: String,
    rank: i32,
    tracks: Vec<TrackId>,
    /// When each track is free from, with its index.
    free: BTreeSet<(u64, usize)>,
}

impl Lanes {
    pub(super) fn new(parent: TrackId, name: impl Into<String>, rank: i32) -> Lanes {
        Lanes { parent, name: name.into(), rank, tracks: Vec::new(), free: BTreeSet::new() }
    }

    pub(super) fn slice(
        &mut self,
        writer: &mut Writer<'_>,
        span: (u64, u64),
        label: Label<'_>,
    ) -> io::Result<()> {
        let track = self.reserve(writer, span)?;
        writer.slice(track, span, label)
    }

    /// A track that has nothing from `begin` on. The caller may nest slices on it up to `end`.
    pub(super) fn reserve(
        &mut self,
        writer: &mut Writer<'_>,
        (begin, end): (u64, u64),
    ) -> io::Result<TrackId> {
        let index = match self.free.range(..=(begin, usize::MAX)).next_back().copied() {
            Some(lane) => {
                self.free.remove(&lane);
                lane.1
            }
            None => {
                self.tracks.push(writer.ranked(Some(self.parent), &self.name, self.rank)?);
                self.tracks.len() - 1
            }
        };
        self.free.insert((end.max(begin), index));
        Ok(self.tracks[index])
    }
}
