//! Carries over the capture's copies of source files, with `snapshots.json`.

use std::path::Path;
use std::{fs, io};

use serde_json::{Value, json};
use wavelens_analysis::Dispatch;
use wavelens_output::text::base_name;

use super::save;

pub(super) fn write(folder: &Path, dispatch: &Dispatch) -> io::Result<()> {
    let mut tree = Value::Null;
    for (number, (source, copy)) in dispatch.source_snapshots().into_iter().enumerate() {
        let name = format!("source_{number}_{}", base_name(&source));
        fs::write(folder.join(&name), fs::read(copy)?)?;
        let root = source.starts_with('/').then_some("/");
        let parts = root.into_iter().chain(source.split('/').filter(|part| !part.is_empty()));
        *parts.fold(&mut tree, child) = name.into();
    }
    if tree.is_null() { Ok(()) } else { save(folder, "snapshots.json", &tree) }
}

fn child<'a>(node: &'a mut Value, name: &str) -> &'a mut Value {
    if !node.is_object() {
        *node = json!({});
    }
    &mut node[name]
}
