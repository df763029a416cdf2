//! The modules of the crate depend one way.
//!
//! At every level, the children of a module form no circle. What a module defines in its own file
//! is the vocabulary of its children, and a re-export counts as the place that it names.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The names from the crate's root down.
type Module = Vec<String>;

/// The code of each module, without comments and tests.
fn sources() -> BTreeMap<Module, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |file: std::path::PathBuf| {
        let text = std::fs::read_to_string(&file).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests").next().unwrap().lines();
        let code = code.map(|line| line.split("//").next().unwrap()).collect::<Vec<_>>().join(" ");
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let names = path.iter().map(|name| name.to_str().unwrap().to_owned());
        (names.filter(|name| name != "mod" && name != "lib").collect(), code)
    };
    let sources = files.filter(|file| file.extension().is_some_and(|it| it == "rs"));
    sources.filter(|file| !file.ends_with("tests.rs")).map(read).collect()
}

/// Every path in `code`, with the braces of a `use` multiplied out.
fn paths(code: &str) -> Vec<Vec<&str>> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let (mut all, mut path, mut open, mut rest) = (Vec::new(), Vec::new(), Vec::new(), code);
    while let Some(first) = rest.chars().next() {
        let length = rest.find(|c| !is_name(c)).unwrap_or(rest.len()).max(first.len_utf8());
        let (token, after) = rest.split_at(length);
        rest = after;
        if token == "}" {
            open.pop();
        } else if is_name(first) {
            path.push(token);
            if after.starts_with("::{") {
                open.push(std::mem::take(&mut path));
            } else if !after.starts_with("::") {
                all.push([open.concat(), std::mem::take(&mut path)].concat());
            }
        }
    }
    all
}

/// The module that defines what `path` names, as seen from `module`.
fn resolve(sources: &BTreeMap<Module, String>, mut module: Module, path: &[&str]) -> Module {
    for name in path {
        match *name {
            "crate" => module.clear(),
            "super" => _ = module.pop(),
            _ if sources.contains_key(&[&module[..], &[(*name).to_owned()]].concat()) => {
                module.push((*name).to_owned())
            }
            _ => {
                let uses = sources[&module].split(';').filter_map(|one| one.split_once("use "));
                let mut imports = uses.flat_map(|(_, tree)| paths(tree));
                let import = imports.find(|path| path.len() > 1 && path.last() == Some(name));
                return import.map_or(module.clone(), |import| resolve(sources, module, &import));
            }
        }
    }
    module
}

/// The uses between siblings that lie on a circle, or between two.
fn circles(sources: &BTreeMap<Module, String>) -> Vec<[String; 2]> {
    let mut uses = BTreeSet::new();
    for (from, code) in sources {
        for path in paths(code).iter().filter(|path| matches!(path[..], ["crate" | "super", _, ..]))
        {
            let to = resolve(sources, from.clone(), path);
            if let Some(level) = from.iter().zip(&to).position(|(from, to)| from != to) {
                uses.insert([from, &to].map(|module| module[..=level].join("::")));
            }
        }
    }
    loop {
        let (users, used): (BTreeSet<_>, BTreeSet<_>) =
            uses.iter().cloned().map(Into::into).unzip();
        let count = uses.len();
        uses.retain(|[from, to]| used.contains(from) && users.contains(to));
        if uses.len() == count {
            return uses.into_iter().collect();
        }
    }
}

#[test]
fn no_modules_form_a_circle() {
    assert_eq!(circles(&sources()), [] as [[String; 2]; 0]);
}

#[test]
fn a_circle_shows_also_through_a_re_export() {
    let mut sources = sources();
    let pipes = sources.get_mut(&["explain", "pipes"].map(String::from)[..]).unwrap();
    pipes.push_str("; use super::{Loop, ratio};");
    assert!(circles(&sources).contains(&["explain::pipes", "explain::loops"].map(String::from)));
}
