//! Finds the shared libraries that come with the command.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Context;

pub(crate) struct Library {
    /// What messages call it.
    pub(crate) title: &'static str,
    pub(crate) file: &'static str,
    /// The environment variable that gives its path in place of the search.
    pub(crate) variable: &'static str,
    pub(crate) package: &'static str,
}

impl Library {
    /// Looks beside the executable, then in `../lib`.
    pub(crate) fn find(&self) -> anyhow::Result<PathBuf> {
        let Library { title, file, variable, package } = *self;
        let existing = |path: &Path| path.canonicalize().ok().filter(|path| path.is_file());
        if let Some(path) = env::var_os(variable).filter(|path| !path.is_empty()) {
            let missing = || format!("{variable} names {}, which is not a file", path.display());
            return existing(path.as_ref()).with_context(missing);
        }
        let executable = env::current_exe()?;
        let places = [file, &format!("../lib/{file}")].map(|it| executable.with_file_name(it));
        places.iter().find_map(|path| existing(path)).with_context(|| {
            format!(
                "{title} is at neither {} nor {}. `cargo build --release -p {package}` builds it; \
                 copy it there, or set {variable} to its path",
                places[0].display(),
                places[1].display()
            )
        })
    }
}
