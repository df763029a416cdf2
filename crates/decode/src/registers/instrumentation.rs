//! The words that the profiler writes to USERDATA2: code objects and clock settings.

use super::code_map::{CodeMap, CodeRange};
use super::{Queue, set_half};
use crate::EventKind;

/// `"\0ROC"`. Until it comes, the register's words are someone else's.
pub(crate) const ENABLE_WORD: u32 = 0x434f_5200;

const CODE_OBJECT: u32 = 4;
const AGENT_INFO: u32 = 6;

/// The parts of a code-object announcement, by the `type` of their packets.
mod part {
    pub const TAIL: u32 = 0;
    pub const SIZE_LOW: u32 = 1;
    pub const BASE_LOW: u32 = 2;
    pub const BASE_HIGH: u32 = 3;
    pub const SIZE_HIGH: u32 = 4;
    pub const ID_LOW: u32 = 5;
    pub const ID_HIGH: u32 = 6;
    pub const NO_PAYLOAD: u32 = 7;
}

const TAIL_UNLOAD: u32 = 1;
const TAIL_FROM_START: u32 = 2;

/// What a word means to the rest of the decoder.
pub(crate) enum Notice {
    Code { change: EventKind, id: u64 },
    CounterInterval { cycles: u32 },
}

#[derive(Clone, Debug, Default, Hash)]
pub(crate) struct Instrumentation {
    pub enabled: bool,
    pub real_time_hz: u64,
    pub code: CodeMap,
    /// The part that the next word carries.
    due: Option<u32>,
    announcing: [CodeRange; Queue::COUNT],
}

impl Instrumentation {
    pub fn new(code: CodeMap) -> Self {
        Instrumentation { code, ..Self::default() }
    }

    pub fn accept(&mut self, queue: Queue, word: u32) -> Option<Notice> {
        if !self.enabled {
            self.enabled = word == ENABLE_WORD;
            return None;
        }
        if let Some(part) = self.due.take() {
            return self.accept_part(queue, part, word);
        }
        match (word & 0xff, word >> 8 & 0xf, word >> 12) {
            (CODE_OBJECT, part, 0) if part != part::NO_PAYLOAD => self.due = Some(part),
            (AGENT_INFO, 0, kilohertz) => self.real_time_hz = 1000 * u64::from(kilohertz),
            (AGENT_INFO, 1, cycles) => return Some(Notice::CounterInterval { cycles }),
            _ => {}
        }
        None
    }

    fn accept_part(&mut self, queue: Queue, part: u32, word: u32) -> Option<Notice> {
        let range = &mut self.announcing[queue.index()];
        match part {
            part::SIZE_LOW | part::SIZE_HIGH => {
                set_half(&mut range.size, part == part::SIZE_HIGH, word)
            }
            part::BASE_LOW | part::BASE_HIGH => {
                set_half(&mut range.base, part == part::BASE_HIGH, word)
            }
            part::ID_LOW | part::ID_HIGH => set_half(&mut range.id, part == part::ID_HIGH, word),
            part::TAIL => {
                let short_id = u64::from(word >> 2);
                let id = if short_id == 0 { range.id } else { short_id };
                let (change, effective) = if word & TAIL_UNLOAD != 0 {
                    (EventKind::CodeObjectUnload, self.code.unload(id))
                } else {
                    let (range, from_start) = (CodeRange { id, ..*range }, word & TAIL_FROM_START);
                    (EventKind::CodeObjectLoad, self.code.load(range, from_start != 0))
                };
                return effective.then_some(Notice::Code { change, id });
            }
            _ => {}
        }
        None
    }
}

/// The words that announce `range` as loaded.
pub(crate) fn load_words(range: CodeRange, from_start: bool) -> impl Iterator<Item = u32> {
    let tail = if from_start { TAIL_FROM_START } else { 0 };
    packets([
        (part::ID_LOW, range.id),
        (part::ID_HIGH, range.id >> 32),
        (part::SIZE_LOW, range.size),
        (part::SIZE_HIGH, range.size >> 32),
        (part::BASE_LOW, range.base),
        (part::BASE_HIGH, range.base >> 32),
        (part::TAIL, tail.into()),
    ])
}

/// The words that announce the object `id` as unloaded.
pub(crate) fn unload_words(id: u64) -> impl Iterator<Item = u32> {
    packets([(part::ID_LOW, id), (part::ID_HIGH, id >> 32), (part::TAIL, TAIL_UNLOAD.into())])
}

fn packets<const N: usize>(parts: [(u32, u64); N]) -> impl Iterator<Item = u32> {
    parts.into_iter().flat_map(|(part, payload)| [CODE_OBJECT | part << 8, payload as u32])
}
