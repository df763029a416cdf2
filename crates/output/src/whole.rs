//! Outputs that appear whole or not at all: each is built beside its place, then renamed.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use wavelens_analysis::Scratch;

/// Writes the file `path`, replacing any old one only once `write` has succeeded.
/// A device or a pipe is written to directly.
pub fn write_file<T>(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<T>,
) -> io::Result<T> {
    let fill = |file: &Path, is_regular: bool| {
        let mut out = BufWriter::new(File::create(file)?);
        let value = write(&mut out)?;
        out.flush()?;
        // Some file systems report a full disk only now.
        if is_regular {
            out.get_ref().sync_all()?;
        }
        Ok(value)
    };
    match fs::metadata(path) {
        Ok(old) if !old.is_file() => fill(path, false).map_err(|error| about(path, error)),
        old => build(path, |draft| {
            let value = fill(draft, true)?;
            old.iter().try_for_each(|old| fs::set_permissions(draft, old.permissions()))?;
            Ok(value)
        }),
    }
}

/// Makes the folder `path` from what `write` puts into the empty folder that it is given.
/// `path` must be absent or empty: nothing of the user's is ever deleted.
pub fn write_folder<T>(path: &Path, write: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
    let fill = |draft: &Path| fs::create_dir(draft).and_then(|()| write(draft));
    if !path.exists() {
        return build(path, fill);
    }
    if !fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none()) {
        let cause =
            io::Error::new(io::ErrorKind::AlreadyExists, "it exists and is not an empty folder");
        return Err(about(path, cause));
    }
    // The folder itself stays: a shell may be in it, and its mode and its parent are not ours.
    in_draft(path, fill, |draft| move_entries(draft, path)).map_err(|error| about(path, error))
}

/// Deletes every unfinished output and unpacked archive, then runs `exit`, during which none can
/// start or finish. For the thread that handles Ctrl-C.
pub fn discard_unfinished(exit: impl FnOnce()) {
    Scratch::discard_all(exit);
}

fn build<T>(path: &Path, make: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
    let run = || {
        // Through a link, the file that it leads to is the one replaced.
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        in_draft(target.parent().unwrap_or(&target), make, |draft| fs::rename(draft, &target))
    };
    run().map_err(|error| about(path, error))
}

/// Has `make` create a draft below `folder`, and `publish` move it out.
fn in_draft<T>(
    folder: &Path,
    make: impl FnOnce(&Path) -> io::Result<T>,
    publish: impl FnOnce(&Path) -> io::Result<()>,
) -> io::Result<T> {
    let scratch = Scratch::new_in(folder)?;
    let draft = scratch.path().join("draft");
    let value = make(&draft)?;
    scratch.undisturbed(|| publish(&draft)).map(|()| value)
}

/// Moves all entries of one folder into another, or none.
fn move_entries(from: &Path, to: &Path) -> io::Result<()> {
    let names: Vec<_> =
        fs::read_dir(from)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<_>>()?;
    for (moved, name) in names.iter().enumerate() {
        if let Err(error) = fs::rename(from.join(name), to.join(name)) {
            names[..moved].iter().for_each(|name| _ = fs::rename(to.join(name), from.join(name)));
            return Err(error);
        }
    }
    Ok(())
}

fn about(path: &Path, error: io::Error) -> io::Error {
    // That is a fault of an input, and names its own file.
    if error.kind() == io::ErrorKind::InvalidData {
        return error;
    }
    io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(folder).unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    #[test]
    fn a_failed_write_keeps_the_old_file_and_leaves_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.csv");
        write_file(&path, |out| out.write_all(b"old")).unwrap();
        let error = write_file(&path, |out| {
            out.write_all(&[b'x'; 100_000])?;
            io::Result::<()>::Err(io::ErrorKind::StorageFull.into())
        });
        assert!(error.unwrap_err().to_string().contains("out.csv"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(names(folder.path()), ["out.csv"]);
    }

    #[test]
    fn a_folder_appears_only_at_the_end_and_replaces_nothing() {
        let parent = tempfile::tempdir().unwrap();
        let path = parent.path().join("ui");
        write_folder(&path, |draft| {
            assert!(!path.exists());
            fs::write(draft.join("a"), "a")
        })
        .unwrap();
        assert!(write_folder(&path, |_| Ok(())).is_err());
        assert_eq!((names(parent.path()), names(&path)), (vec!["ui".into()], vec!["a".into()]));
    }
}
