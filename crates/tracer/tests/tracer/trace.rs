//! A whole trace in memory, in a form that is easy to assert on.

use std::path::Path;

use wavelens_tracefile::{Argument, Kind, Process, read_json, save_json};

pub struct Item {
    pub kind: Kind,
    pub label: String,
    pub id: u64,
    pub ancestor: Option<u64>,
    pub thread_id: u64,
    pub start_ns: u64,
    pub end_ns: u64,
    pub arguments: Vec<Argument>,
    pub unfinished: bool,
}

impl Item {
    pub fn argument(&self, name: &str) -> Option<&str> {
        self.arguments.iter().find(|it| it.name == name).map(|it| it.value.as_str())
    }
}

pub struct Trace {
    pub process: Process,
    /// In order of their start.
    pub items: Vec<Item>,
}

impl Trace {
    pub fn read(path: &Path) -> Self {
        let mut items = Vec::new();
        let processes = read_json(path, |_, record| {
            items.push(Item {
                kind: record.kind,
                label: record.label().to_owned(),
                id: record.correlation_id,
                ancestor: record.ancestor,
                thread_id: record.thread_id,
                start_ns: record.start_ns,
                end_ns: record.end_ns,
                arguments: record.arguments.to_vec(),
                unfinished: record.unfinished,
            });
            Ok(())
        });
        let [process] = processes.unwrap().try_into().unwrap();
        items.sort_by_key(|item| item.id);
        assert!(items.iter().zip(1..).all(|(item, id)| item.id == id));
        assert!(items.is_sorted_by_key(|item| item.start_ns));
        assert!(
            items.iter().all(|it| process.start_ns <= it.start_ns && it.end_ns <= process.end_ns)
        );
        Self { process, items }
    }

    pub fn recover(buffer: &Path) -> Self {
        let output = buffer.with_extension("recovered");
        save_json(&[buffer], &output).unwrap();
        Self::read(&output)
    }

    pub fn calls(&self) -> usize {
        self.items.iter().filter(|item| item.kind == Kind::HipCall).count()
    }

    /// A line for each item: its label, what encloses it, and "..." if its end was not seen.
    pub fn outline(&self) -> Vec<String> {
        let line = |item: &Item| {
            let within =
                item.ancestor.map(|id| format!(" in {}", self.items[id as usize - 1].label));
            let open = if item.unfinished { "..." } else { "" };
            format!("{:.40}{}{open}", item.label, within.unwrap_or_default())
        };
        self.items.iter().map(line).collect()
    }
}
