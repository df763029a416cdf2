//! `snapshots.json`: the copies of source files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::capture::{paths, text};
use crate::{Issue, IssueKind};

/// For each source path, its copy, if that is present and inside the folder. Source is shown as it
/// is, so a link must not bring in a file from elsewhere.
pub(super) fn read(folder: &Path) -> BTreeMap<String, PathBuf> {
    let mut copies = BTreeMap::new();
    let tree = paths::find(folder, "snapshots.json").and_then(|file| text::read_json(&file).ok());
    let (Some(tree), Ok(real_folder)) = (tree, folder.canonicalize()) else { return copies };
    let is_inside =
        |copy: &PathBuf| copy.canonicalize().is_ok_and(|real| real.starts_with(&real_folder));
    let mut pending = vec![(String::new(), tree)];
    while let Some((path, node)) = pending.pop() {
        match node {
            Value::String(name) => {
                let copy = text::inside(folder, &name)
                    .ok()
                    .filter(|copy| copy.is_file() && is_inside(copy));
                copies.extend(copy.map(|copy| (path, copy)));
            }
            Value::Object(children) => {
                let slash = if path.is_empty() || path.ends_with('/') { "" } else { "/" };
                pending.extend(
                    children.into_iter().map(|(key, child)| (format!("{path}{slash}{key}"), child)),
                );
            }
            _ => {}
        }
    }
    copies
}

/// Why the list of the copies cannot be read, if it is there.
pub(super) fn check(folder: &Path) -> Option<Issue> {
    let issue = text::read_json::<Value>(&paths::find(folder, "snapshots.json")?).err()?;
    Some(issue.into_kind(IssueKind::SideFile))
}
