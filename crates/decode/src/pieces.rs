//! Decodes one trace in pieces, which the caller may give to as many threads.
//!
//! A piece begins in mid-stream and knows none of the waves in flight, so at first it is wrong. As
//! those waves end, it comes to be in the very state in which the piece before it arrives there.
//! That is checked, never assumed: at fixed stops, pieces leave a digest of all their state, and
//! one that finds its own digest there hands over. Where none does, the first piece simply goes on
//! to the end. So the records do not depend on the cuts, and no piece ever waits for another.

use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use crate::stops::{Guide, Next};
use crate::{Code, Decoder, Error, Record};

/// How one trace is cut, and what its pieces have left at the stops.
#[derive(Debug)]
pub struct Cutting {
    /// Every piece first reads this much of the trace's start, for its registers and announcements.
    head: usize,
    starts: Vec<usize>,
    stops: Vec<(usize, Mutex<Vec<Visit>>)>,
    /// How far the first piece has got. A piece that is behind it is of no use.
    reached: AtomicUsize,
}

#[derive(Clone, Copy, Debug)]
struct Visit {
    digest: u64,
    piece: usize,
    /// The segment that the piece began here.
    segment: usize,
    clock: i64,
}

/// What one piece made of its records.
#[derive(Debug)]
pub struct Piece<S> {
    /// One more for each stop at which another may take over.
    segments: Vec<S>,
    /// The visit that it handed over to, and its own clock there.
    handover: Option<(Visit, i64)>,
}

impl Cutting {
    /// Cuts `bytes` into at most `pieces`.
    pub fn new(bytes: usize, pieces: usize) -> Cutting {
        Cutting::with_grain(bytes, pieces, 128 << 10)
    }

    /// `grain` is the distance from a piece's start to its first stop.
    pub fn with_grain(bytes: usize, pieces: usize, grain: usize) -> Cutting {
        let pieces = pieces.min(bytes / (24 * grain)).max(1);
        let start = |piece: usize| (bytes / pieces * piece) & !7;
        // How long waves last is not known, so the stops lie ever further apart.
        let stops_of = |piece: usize| {
            let distances =
                std::iter::successors(Some(grain), |distance| Some(distance + distance / 3));
            distances
                .map(move |distance| start(piece) + distance)
                .take_while(move |stop| stop + grain < start(piece + 1))
        };
        Cutting {
            head: 4 * grain,
            starts: (0..pieces).map(start).collect(),
            stops: (1..pieces).flat_map(stops_of).map(|stop| (stop, Mutex::default())).collect(),
            reached: AtomicUsize::new(0),
        }
    }

    /// How many pieces there are.
    pub fn pieces(&self) -> usize {
        self.starts.len()
    }

    /// Decodes one piece, and adds its records to segments that `new` makes. Pieces can run in any
    /// order, and must have decoders with equal options.
    pub fn decode<S>(
        &self,
        piece: usize,
        decoder: &mut Decoder,
        (trace, code): (&[u8], &mut dyn Code),
        new: impl Fn() -> S,
        add: impl Fn(&mut S, Record<'_>),
    ) -> Result<Piece<S>, Error> {
        let segments = RefCell::new(vec![new()]);
        let mut begin_segment = || {
            segments.borrow_mut().push(new());
            segments.borrow().len() - 1
        };
        let (stop, is_in_head) =
            (self.stops.partition_point(|(stop, _)| *stop < self.starts[piece]), piece > 0);
        let mut tour = Tour {
            cutting: self,
            piece,
            stop,
            is_in_head,
            begin_segment: &mut begin_segment,
            handover: None,
        };
        if self.reached.load(Relaxed) != usize::MAX || piece == 0 {
            let sink = &mut |record: Record<'_>| {
                segments.borrow_mut().last_mut().into_iter().for_each(|it| add(it, record))
            };
            decoder.run(trace, code, sink, false, Some(&mut tour))?;
        }
        let handover = tour.handover;
        if piece == 0 && handover.is_none() {
            self.reached.store(usize::MAX, Relaxed);
        }
        Ok(Piece { segments: segments.into_inner(), handover })
    }

    /// The segments that make up the trace, in order, each with the cycles to add to its times.
    ///
    /// Waves, launches and events are those of one pass. The other lists have the same length, but
    /// other batches, and each segment has its own first warning of a kind.
    pub fn join<S>(pieces: Vec<Piece<S>>) -> Vec<(S, i64)> {
        let mut pieces: Vec<_> =
            pieces.into_iter().map(|piece| (piece.segments, piece.handover)).collect();
        let (mut all, mut next) = (Vec::new(), Some((0, 0, 0)));
        while let Some((piece, first, shift)) = next {
            let (segments, handover) = std::mem::take(&mut pieces[piece]);
            all.extend(segments.into_iter().skip(first).map(|segment| (segment, shift)));
            next = handover
                .map(|(visit, clock)| (visit.piece, visit.segment, shift + clock - visit.clock));
        }
        all
    }
}

/// The way of one piece from stop to stop.
struct Tour<'a> {
    cutting: &'a Cutting,
    piece: usize,
    /// An index into the stops.
    stop: usize,
    is_in_head: bool,
    begin_segment: &'a mut dyn FnMut() -> usize,
    handover: Option<(Visit, i64)>,
}

impl Tour<'_> {
    fn next_stop(&self) -> usize {
        self.cutting.stops.get(self.stop).map_or(usize::MAX, |(offset, _)| *offset)
    }
}

impl Guide for Tour<'_> {
    fn first_stop(&self) -> usize {
        if self.is_in_head { self.cutting.head } else { self.next_stop() }
    }

    fn at_stop(&mut self, clock: i64, digest: &mut dyn FnMut() -> Option<u64>) -> Next {
        if std::mem::take(&mut self.is_in_head) {
            return Next::Jump { offset: self.cutting.starts[self.piece], stop: self.next_stop() };
        }
        let (offset, visits) = &self.cutting.stops[self.stop];
        let visits = || visits.lock().unwrap_or_else(PoisonError::into_inner);
        self.stop += 1;
        let is_first = self.piece == 0;
        if is_first {
            self.cutting.reached.store(*offset, Relaxed);
        } else if self.cutting.reached.load(Relaxed) > *offset {
            return Next::Quit;
        }
        // Nobody hands over to the first piece, so it needs a digest only to compare with another.
        let is_wanted = !is_first || !visits().is_empty();
        if let Some(digest) = is_wanted.then(digest).flatten() {
            let mut visits = visits();
            if let Some(visit) = visits.iter().find(|visit| visit.digest == digest) {
                self.handover = Some((*visit, clock));
                return Next::Quit;
            }
            if !is_first {
                visits.push(Visit {
                    digest,
                    piece: self.piece,
                    segment: (self.begin_segment)(),
                    clock,
                });
            }
        }
        Next::Stop(self.next_stop())
    }
}
