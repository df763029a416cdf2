//! Handles, and the functions that set them up.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};

use wavelens_codeobj::{CodeObject, CodeObjectSet, LoadedCodeObject};

use crate::chunks::Chunks;
use crate::types::{Callback, DataCallback, HandleId, IsaCallback, Status};
use crate::{client_bytes, guard};

/// Where a handle's parses get their traces and their code.
#[derive(Default)]
pub struct Sources {
    pub isa: Option<Callback<IsaCallback>>,
    pub data: Option<Callback<DataCallback>>,
    pub objects: CodeObjectSet,
}

#[derive(Default)]
pub struct Handle {
    /// Parses hold this for reading, so a client can free a callback's data once it is replaced.
    sources: RwLock<Sources>,
    pub chunks: Chunks,
}

impl Handle {
    pub fn sources(&self) -> RwLockReadGuard<'_, Sources> {
        self.sources.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn change<T>(&self, change: impl FnOnce(&mut Sources) -> T) -> T {
        change(&mut self.sources.write().unwrap_or_else(PoisonError::into_inner))
    }
}

fn table() -> MutexGuard<'static, BTreeMap<u64, Arc<Handle>>> {
    static TABLE: Mutex<BTreeMap<u64, Arc<Handle>>> = Mutex::new(BTreeMap::new());
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The handle stays usable by this call even if another destroys it.
pub fn find(id: HandleId) -> Result<Arc<Handle>, Status> {
    table().get(&id.handle).cloned().ok_or(Status::INVALID_ARGUMENT)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rocprof_trace_decoder_create_handle(out: *mut HandleId) -> Status {
    static NEXT_ID: AtomicU64 = AtomicU64::new(1);
    guard(Status::ERROR, || {
        if out.is_null() {
            return Err(Status::INVALID_ARGUMENT);
        }
        let handle = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        table().insert(handle, Arc::default());
        // SAFETY: the header asks for a pointer to a handle.
        unsafe { out.write(HandleId { handle }) };
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn rocprof_trace_decoder_destroy_handle(id: HandleId) -> Status {
    guard(Status::ERROR, || {
        let mut table = table();
        let removed = table.remove(&id.handle);
        if table.is_empty() {
            // An emptied map keeps its root, which would leak when the library is unloaded.
            *table = BTreeMap::new();
        }
        drop(table);
        removed.map(drop).ok_or(Status::INVALID_ARGUMENT)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rocprof_trace_decoder_set_isa_callback(
    id: HandleId,
    callback: Option<IsaCallback>,
    userdata: *mut c_void,
) -> Status {
    let callback = Callback::new(callback, userdata);
    guard(Status::ERROR, || find(id).map(|handle| handle.change(|sources| sources.isa = callback)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rocprof_trace_decoder_set_se_data_callback(
    id: HandleId,
    callback: Option<DataCallback>,
    userdata: *mut c_void,
) -> Status {
    let callback = Callback::new(callback, userdata);
    guard(Status::ERROR, || find(id).map(|handle| handle.change(|sources| sources.data = callback)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rocprof_trace_decoder_codeobj_load(
    id: HandleId,
    load_id: u64,
    load_address: u64,
    load_size: u64,
    data: *const u8,
    data_size: u64,
) -> Status {
    guard(Status::ERROR, || {
        let handle = find(id)?;
        // SAFETY: the header asks for `data_size` readable bytes.
        let image = unsafe { client_bytes(data, data_size) }?.to_vec();
        let object = CodeObject::from_bytes(format!("code object {load_id}"), image)
            .map_err(|_| Status::ERROR)?;
        // Parses cannot report a missing disassembler; they would just match nothing.
        object.disassembler_library().map_err(|_| Status::NOT_IMPLEMENTED)?;
        let loaded = LoadedCodeObject::new(object, load_address, load_size);
        handle.change(|sources| sources.objects.insert(load_id, loaded));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn rocprof_trace_decoder_codeobj_unload(id: HandleId, load_id: u64) -> Status {
    guard(Status::ERROR, || {
        let removed = find(id)?.change(|sources| sources.objects.remove(load_id));
        removed.map(drop).ok_or(Status::ERROR)
    })
}
