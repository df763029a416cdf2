//! Holds the page's types to those of the parts.

use std::collections::BTreeMap;
use std::path::Path;

use ts_rs::{Config, TS, TypeVisitor};

use super::data::FORMAT_VERSION;
use super::{diff, dispatch, index, ranking};

struct Declarations(Config, BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() && !self.1.contains_key(&T::ident(&self.0)) {
            let text = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.0));
            self.1.insert(T::ident(&self.0), text);
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_pages_types_are_those_of_the_parts() {
    let mut all = Declarations(Config::new().with_large_int("number"), BTreeMap::new());
    all.visit::<index::Index>();
    all.visit::<dispatch::Dispatch>();
    all.visit::<diff::Diff>();
    all.visit::<ranking::Ranking>();
    let types: Vec<_> = all.1.into_values().collect();
    let text = format!(
        "// The JSON parts of a report, derived from `src/report/` of this crate. Do not edit.\n\n\
         export const FORMAT_VERSION = {FORMAT_VERSION};\n\n{}",
        types.join("\n").replace(" \n", "\n")
    );
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("viewer/src/data/format.ts");
    if std::env::var_os("WAVELENS_UPDATE").is_some() {
        std::fs::write(&file, &text).unwrap();
    }
    let is_current = std::fs::read_to_string(&file).unwrap() == text;
    assert!(is_current, "{file:?} is out of date: run this test with WAVELENS_UPDATE=1");
}
