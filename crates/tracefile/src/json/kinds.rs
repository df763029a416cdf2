//! rocprofv3's numbering of kinds and operations, by which records name themselves.

use std::collections::HashMap;

use super::schema::KindNames;
use crate::model::{MOMENTS, PROCESS_RANGE, THREAD_RANGE};
use crate::{Kind, Record};

const KINDS: &str = "NONE HSA_CORE_API HSA_AMD_EXT_API HSA_IMAGE_EXT_API HSA_FINALIZE_EXT_API \
    HIP_RUNTIME_API HIP_COMPILER_API MARKER_CORE_API MARKER_CONTROL_API MARKER_NAME_API \
    MEMORY_COPY KERNEL_DISPATCH SCRATCH_MEMORY CORRELATION_ID_RETIREMENT RCCL_API OMPT \
    MEMORY_ALLOCATION RUNTIME_INITIALIZATION ROCDECODE_API ROCJPEG_API HIP_STREAM \
    HIP_RUNTIME_API_EXT HIP_COMPILER_API_EXT ROCDECODE_API_EXT KFD_EVENT_PAGE_MIGRATE \
    KFD_EVENT_PAGE_FAULT KFD_EVENT_QUEUE KFD_EVENT_UNMAP_FROM_GPU KFD_EVENT_DROPPED_EVENTS \
    KFD_PAGE_MIGRATE KFD_PAGE_FAULT KFD_QUEUE MARKER_CORE_RANGE_API";
const MARKER_CONTROL: usize = 8;
const MARKER_NAME: usize = 9;
const HIP_RUNTIME: usize = 21;
const HIP_COMPILER: usize = 22;
const MARKER_RANGE: usize = 32;

/// The table `strings.buffer_records`. HIP's functions are numbered as they are met.
pub(super) struct Numbering {
    pub(super) kinds: Vec<KindNames>,
    numbers: HashMap<String, (usize, usize)>,
}

impl Numbering {
    pub(super) fn new() -> Self {
        let named = |kind: &str| KindNames { kind: kind.to_owned(), operations: Vec::new() };
        let kinds = KINDS.split(' ').map(named).collect();
        let mut numbering = Self { kinds, numbers: HashMap::new() };
        let [mark, thread_id, pause, resume, naming @ ..] = MOMENTS;
        let markers: [(usize, &[&str]); 3] = [
            (MARKER_RANGE, &[mark, THREAD_RANGE, PROCESS_RANGE, thread_id]),
            (MARKER_CONTROL, &[pause, resume]),
            (MARKER_NAME, &naming),
        ];
        for (kind, names) in markers {
            for name in names {
                numbering.add(kind, name);
            }
        }
        numbering
    }

    /// The record's kind and operation.
    pub(super) fn number(&mut self, record: &Record) -> (usize, usize) {
        self.numbers.get(record.name).copied().unwrap_or_else(|| {
            debug_assert_eq!(record.kind, Kind::HipCall);
            let kind = if record.name.starts_with("__hip") { HIP_COMPILER } else { HIP_RUNTIME };
            self.add(kind, record.name)
        })
    }

    fn add(&mut self, kind: usize, name: &str) -> (usize, usize) {
        let operations = &mut self.kinds[kind].operations;
        let number = (kind, operations.len());
        operations.push(name.to_owned());
        self.numbers.insert(name.to_owned(), number);
        number
    }
}
