//! `snapshots.json`: the copies of source files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::capture::text;

/// For each source path, its copy, if that is present and inside the folder.
pub(super) fn read(folder: &Path) -> BTreeMap<String, PathBuf> {
    let mut copies = BTreeMap::new();
    let tree = text::read_json(&folder.join("snapshots.json")).unwrap_or(Value::Null);
    let mut pending = vec![(String::new(), tree)];
    while let Some((path, node)) = pending.pop() {
        match node {
            Value::String(name) => {
                let copy = text::inside(folder, &name).ok().filter(|copy| copy.is_file());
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
