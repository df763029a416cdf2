//! What the dispatches of one traced process share: code objects and general profiler output.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use wavelens_decode::CodeRange;

use super::discover::Files;
use super::inventory::{self, file_name, file_stem, has_extension};
use super::names::ObjectName;
use super::objects::{Object, SuppliedObject};
use super::side_files::{self, Launch, Results};

#[derive(Debug)]
pub(super) struct Process {
    /// By id. Ids restart in each process.
    pub(super) objects: BTreeMap<u64, Object>,
    pub(super) supplied: Arc<[SuppliedObject]>,
    /// The load addresses that rocprofv2 lists beside its traces.
    listed_ranges: Vec<CodeRange>,
    /// The GPUs that the names of the code objects state.
    named_gpus: Vec<String>,
    side_files: Vec<PathBuf>,
    results: OnceLock<Results>,
    agent_gpus: OnceLock<Vec<String>>,
    launches: OnceLock<BTreeMap<u64, Launch>>,
}

impl Process {
    pub(super) fn new(files: &Files, supplied: Arc<[SuppliedObject]>) -> Process {
        // Without raw traces, nothing tells which of a folder's processes this is.
        let mut neighbours =
            if files.traces.is_empty() { Vec::new() } else { inventory::list(&files.folder) };
        let (mut objects, mut named_gpus) = (BTreeMap::new(), Vec::new());
        for (file, stem) in code_object_files(&neighbours, files) {
            let name = ObjectName::parse(&stem);
            objects.extend(name.id.map(|id| (id, Object::new(id, file))));
            named_gpus.extend(name.gpu.map(str::to_owned));
        }
        let own = format!("{}_", files.prefix);
        neighbours.retain(|file| file_name(file).starts_with(&own) && !has_extension(file, "att"));
        let mut process = Process {
            objects,
            supplied,
            listed_ranges: Vec::new(),
            named_gpus,
            side_files: neighbours,
            results: OnceLock::new(),
            agent_gpus: OnceLock::new(),
            launches: OnceLock::new(),
        };
        process.side_files.retain(|file| SIDE_FILES.contains(&&file_name(file)[own.len()..]));
        for (range, file) in
            process.side_file("kernel.txt").map(side_files::rocprofv2_objects).unwrap_or_default()
        {
            process.objects.extend(file.map(|file| (range.id, Object::new(range.id, &file))));
            process.listed_ranges.push(range);
        }
        process
    }

    fn side_file(&self, ending: &str) -> Option<&Path> {
        self.side_files.iter().find(|file| file_name(file).ends_with(ending)).map(PathBuf::as_path)
    }

    pub(super) fn results(&self) -> &Results {
        self.results
            .get_or_init(|| self.side_file("results.json").map(Results::read).unwrap_or_default())
    }

    /// The load addresses for traces that announce none.
    pub(super) fn unannounced_ranges(&self, agent: Option<u64>) -> Vec<CodeRange> {
        [self.listed_ranges.clone(), self.results().ranges(agent)].concat()
    }

    pub(super) fn launch(&self, dispatch: u64) -> Option<&Launch> {
        let read =
            || self.side_file("kernel_trace.csv").map(side_files::launches).unwrap_or_default();
        self.launches.get_or_init(read).get(&dispatch)
    }

    /// The GPU's name. The sources that do not know the agent count if they name only one GPU.
    pub(super) fn gpu(&self, agent: Option<u64>) -> Option<&str> {
        fn only(names: &[String]) -> Option<&str> {
            names
                .first()
                .filter(|first| names.iter().all(|name| name == *first))
                .map(String::as_str)
        }
        let listed = || self.side_file("agent_info.csv").map(side_files::gpus).unwrap_or_default();
        only(&self.named_gpus)
            .or_else(|| only(self.agent_gpus.get_or_init(listed)))
            .or_else(|| self.results().gpu(agent?))
    }
}

const SIDE_FILES: [&str; 4] = ["results.json", "kernel_trace.csv", "agent_info.csv", "kernel.txt"];

/// The code objects with the process's prefix; failing those, the ones that have no other owner.
fn code_object_files<'a>(neighbours: &'a [PathBuf], files: &Files) -> Vec<(&'a Path, String)> {
    let mut found: Vec<_> = (neighbours.iter())
        .filter(|file| has_extension(file, "out") || has_extension(file, "hsaco"))
        .map(|file| (file.as_path(), file_stem(file).into_owned()))
        .collect();
    let prefixes: Vec<_> =
        found.iter().filter_map(|(_, stem)| ObjectName::parse(stem).prefix).collect();
    let sole = prefixes
        .first()
        .filter(|first| files.ids.is_none() && prefixes.iter().all(|prefix| prefix == *first));
    let owner = prefixes
        .iter()
        .find(|prefix| **prefix == files.prefix)
        .or(sole)
        .map(|prefix| prefix.to_string());
    found.retain(|(file, stem)| {
        // Batch schedulers also name their logs `job_12.out`.
        let is_elf = || super::text::with_text(file, 4, |start| start == "\x7fELF") == Ok(true);
        ObjectName::parse(stem).prefix == owner.as_deref() && (owner.is_some() || is_elf())
    });
    found
}
