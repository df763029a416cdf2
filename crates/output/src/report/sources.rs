//! Finds the text of source files. Their paths come from the capture, and so from anyone.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use wavelens_analysis::Dispatch;

const LARGEST_BYTES: u64 = 16 << 20;

pub(super) struct Sources {
    snapshots: BTreeMap<String, PathBuf>,
    /// Canonical.
    root: Option<PathBuf>,
}

impl Sources {
    pub(super) fn new(dispatch: &Dispatch, root: Option<&Path>) -> Sources {
        let root = root.and_then(|root| root.canonicalize().ok());
        Sources { snapshots: dispatch.source_snapshots(), root }
    }

    pub(super) fn text(&self, path: &str) -> Option<String> {
        let snapshot = self.snapshots.get(path).cloned();
        let file = snapshot.or_else(|| under(self.root.as_ref()?, path))?;
        let bytes = (file.metadata().ok()?.len() <= LARGEST_BYTES).then(|| fs::read(file))?.ok()?;
        Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    }
}

/// The file under `root` that shares the longest ending with `path`, links and `..` resolved.
fn under(root: &Path, path: &str) -> Option<PathBuf> {
    let parts = Path::new(path).components().filter(|part| *part != Component::RootDir);
    let parts: Vec<_> = parts.collect();
    (0..parts.len()).find_map(|skipped| {
        let file = root.join(PathBuf::from_iter(&parts[skipped..])).canonicalize().ok()?;
        (file.starts_with(root) && file.is_file()).then_some(file)
    })
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn the_longest_ending_wins_and_nothing_outside_the_root_is_found() {
        let folder = tempfile::tempdir().unwrap();
        let outside = folder.path().canonicalize().unwrap();
        let root = outside.join("root");
        fs::create_dir_all(root.join("ops")).unwrap();
        for file in ["private", "root/k.hip", "root/ops/k.hip"] {
            fs::write(outside.join(file), "").unwrap();
        }
        std::os::unix::fs::symlink(outside.join("private"), root.join("link")).unwrap();

        assert_eq!(under(&root, "/build/ops/k.hip"), Some(root.join("ops/k.hip")));
        assert_eq!(under(&root, "/build/ops/../k.hip"), Some(root.join("k.hip")));
        let absolute = outside.join("private");
        for path in
            ["../private", "ops/../../private", "link", "ops", "", absolute.to_str().unwrap()]
        {
            assert_eq!(under(&root, path), None, "{path}");
        }
    }
}
