//! Finds the code at an address: in a code object if that works, or else in the saved listing.

use std::collections::BTreeMap;
use std::sync::Arc;

use wavelens_decode::{Code, Line, Pc};

use super::recording::Recording;
use crate::listing::Block;
use crate::{Health, Issue};

/// One thread's view of a dispatch's code, which grows with what is asked of it.
pub(crate) struct Program<'a> {
    recording: &'a Recording,
    /// By start address.
    blocks: BTreeMap<Pc, Arc<Block>>,
    health: Health,
}

impl<'a> Program<'a> {
    pub(crate) fn new(recording: &'a Recording) -> Program<'a> {
        Program { recording, blocks: BTreeMap::new(), health: recording.layout().health.clone() }
    }

    /// The block with a row at `pc`.
    pub(crate) fn block_at(&mut self, pc: Pc) -> Option<&Arc<Block>> {
        let last_before = self.blocks.range(..=pc).next_back();
        let start = match last_before.filter(|(_, block)| block.row_at(pc).is_some()) {
            Some((start, _)) => *start,
            None => {
                let block = self.find(pc).filter(|block| block.row_at(pc).is_some())?;
                let start = block.start()?;
                self.blocks.insert(start, block);
                start
            }
        };
        self.blocks.get(&start)
    }

    /// Every block that was asked for, and the trouble met on the way.
    pub(crate) fn finish(self) -> (Vec<Arc<Block>>, Health) {
        (self.blocks.into_values().collect(), self.health)
    }

    fn find(&mut self, pc: Pc) -> Option<Arc<Block>> {
        let recording = self.recording;
        let saved = || recording.saved().block_at(pc).cloned();
        let (issue, own) =
            match recording.object(pc.code_object).map(|object| object.disassemble(pc.address)) {
                None | Some(Ok(None)) => return saved(),
                Some(Err(issue)) => (issue, None),
                Some(Ok(Some(disassembly))) => {
                    disassembly.no_lines.into_iter().for_each(|issue| self.health.add(issue));
                    let Some(issue) = disassembly.undecoded else { return Some(disassembly.block) };
                    (issue, Some(disassembly.block))
                }
            };
        let saved = saved();
        let outcome =
            if saved.is_some() { "; the capture's own listing is used instead" } else { "" };
        let message = format!("{}{outcome}", issue.message.trim_end_matches('.'));
        self.health.add(Issue { message, ..issue });
        saved.or(own)
    }
}

impl Code for Program<'_> {
    fn line(&mut self, pc: Pc) -> Option<Line<'_>> {
        Some(self.block_at(pc)?.row_at(pc)?.line())
    }
}
