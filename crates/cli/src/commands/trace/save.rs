//! Makes one trace of the buffer files of all processes, and says what it holds.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;
use wavelens_output::text::counted;
use wavelens_output::whole;
use wavelens_tracefile::launch::BUFFER_EXTENSION;
use wavelens_tracefile::{Recording, write_json};

use crate::exit::say;

pub(super) struct Outcome {
    /// Every buffer file was read, and had every event.
    pub(super) is_whole: bool,
    /// A process is still adding events.
    pub(super) is_live: bool,
}

/// Replaces each folder by the buffer files in it.
pub(super) fn buffer_files(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let (folders, mut files): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(|it| it.is_dir());
    for folder in folders {
        let failure = || format!("cannot read {}", folder.display());
        for entry in folder.read_dir().with_context(failure)? {
            let path = entry.with_context(failure)?.path();
            if path.extension().is_some_and(|extension| extension == BUFFER_EXTENSION) {
                files.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}

/// One unreadable buffer file does not stop the others.
pub(super) fn trace(buffers: &[PathBuf], output: &Path) -> anyhow::Result<Outcome> {
    let (mut readable, mut failures) = (Vec::new(), Vec::new());
    for buffer in buffers {
        match Recording::open(buffer) {
            Ok(_) => readable.push(buffer),
            Err(error) => failures.push(error),
        }
    }
    let fatal = failures.pop_if(|_| readable.is_empty());
    failures.iter().for_each(|failure| say(&format!("warning: {failure}")));
    fatal.map_or(Ok(()), Err)?;

    let saved =
        whole::write_file(output, |out| write_json(&readable, out).map_err(io::Error::other))?;
    let warnings: Vec<_> = saved.processes.iter().flat_map(|process| &process.warnings).collect();
    warnings.iter().for_each(|warning| say(&format!("warning: {warning}")));
    let (calls, markers) =
        (counted(saved.calls, "HIP call"), counted(saved.markers, "ROCTx record"));
    say(&format!("wrote {calls} and {markers} to {}", output.display()));
    if saved.calls + saved.markers == 0 {
        say("nothing was recorded: no HIP (5.3.1 or later) or ROCTx call came in that time");
    }
    Ok(Outcome { is_whole: failures.is_empty() && warnings.is_empty(), is_live: saved.live })
}
