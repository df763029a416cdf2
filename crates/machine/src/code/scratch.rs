//! Finds the `buffer_` accesses that are spills.

use rustc_hash::FxHashMap;

use super::Code;
use crate::instruction::{Descriptor, Traits};
use crate::register::Register;

impl Code {
    /// A spill has no address for each lane, since the scratch descriptor spreads the lanes
    /// itself. Through any other descriptor, such a store would have all lanes write one word. So
    /// a descriptor through which a function both stores and loads that way is the scratch one.
    pub(super) fn mark_buffer_spills(&mut self) {
        if !*self.target.spills_through_buffers {
            return;
        }
        for start in self.function_starts.clone() {
            let function = self.function_of(start);
            let function = &mut self.instructions[function];
            let mut directions = FxHashMap::<_, Traits>::default();
            let has_no_lane_address =
                |one: &&Descriptor| one.address().all(|part| !part.first.is_vector());
            for one in function.iter().filter(has_no_lane_address) {
                if let Some(descriptor) = descriptor(one).filter(|_| one.lane_bytes == 4) {
                    *directions.entry(descriptor).or_default() |= one.traits;
                }
            }
            for one in function {
                let seen = descriptor(one).and_then(|descriptor| directions.get(&descriptor));
                if seen.is_some_and(|seen| seen.contains(Traits::LOAD | Traits::STORE)) {
                    one.traits |= Traits::SCRATCH;
                }
            }
        }
    }
}

fn descriptor(access: &Descriptor) -> Option<Register> {
    let mut parts = access.address().filter(|_| access.has(Traits::BUFFER));
    parts.find(|part| part.count == 4).map(|part| part.first)
}
