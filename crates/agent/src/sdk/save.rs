//! Keeps a trace and its code under rocprofv3's file names.

use std::io::{self, Write};
use std::path::Path;

use wavelens_analysis::codeobj::CodeObject;

use super::state::{Delivery, Traced};
use crate::Error;

/// The trace comes last, so that a folder never holds one without its code.
pub fn save<'a>(
    folder: &Path,
    objects: impl Iterator<Item = (u64, &'a CodeObject)>,
    Traced { agent, dispatch_id }: Traced,
    Delivery { engine, bytes, .. }: &'a Delivery,
) -> Result<(), Error> {
    let process = std::process::id();
    let code = objects.map(|(id, object)| {
        (format!("{process}_{}_code_object_id_{id}.out", object.gpu()), object.image())
    });
    let trace = (format!("{process}_{agent}_shader_engine_{engine}_{dispatch_id}.att"), &bytes[..]);
    code.chain([trace]).try_for_each(|(name, bytes)| {
        let path = folder.join(name);
        write_whole(folder, &path, bytes)
            .map_err(|cause| Error::Save(format!("{}: {cause}", path.display())))
    })
}

fn write_whole(folder: &Path, path: &Path, bytes: &[u8]) -> io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let ordinary = std::os::unix::fs::PermissionsExt::from_mode(0o666);
    let mut file = tempfile::Builder::new().permissions(ordinary).tempfile_in(folder)?;
    file.write_all(bytes)?;
    Ok(file.persist(path).map(drop)?)
}
