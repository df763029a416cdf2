//! What the dispatches of one traced process share: code objects and general profiler output.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use wavelens_decode::CodeRange;

use super::files::Files;
use super::names::{self, ObjectName, SideFile, TraceName};
use super::objects::Object;
use super::paths::{self, file_name, file_stem, has_extension};
use super::side_files::{self, Launch, Results};
use super::text;
use crate::{Health, Issue, IssueKind};

#[derive(Debug, Default)]
pub(super) struct Process {
    /// By id. Ids restart in each process.
    pub(super) objects: BTreeMap<u64, Object>,
    /// The load addresses that rocprofv2 lists beside its traces.
    listed_ranges: Vec<CodeRange>,
    /// The GPUs that the names of the code objects state.
    named_gpus: Vec<String>,
    side_files: BTreeMap<SideFile, PathBuf>,
    results: OnceLock<Result<Results, Issue>>,
    agent_gpus: OnceLock<Result<Vec<String>, Issue>>,
    launches: OnceLock<Result<BTreeMap<u64, Launch>, Issue>>,
}

/// Finds the process of each dispatch, and lists each folder once.
#[derive(Default)]
pub(super) struct Processes {
    folders: HashMap<PathBuf, Folder>,
    known: HashMap<(PathBuf, String), Arc<Process>>,
    without_traces: HashMap<(PathBuf, Option<u64>), Arc<Process>>,
}

/// The files in one folder that belong to processes, by prefix.
#[derive(Default)]
struct Folder {
    /// Those that rocprofv3 did not name have no prefix.
    objects: BTreeMap<Option<String>, Vec<PathBuf>>,
    side_files: BTreeMap<String, BTreeMap<SideFile, PathBuf>>,
    /// The prefixes of its traces, for each agent.
    traced: BTreeMap<u64, BTreeSet<String>>,
    /// Whether it has stats files or JSON folders, and so is a run of its own.
    is_a_run: bool,
    others: Vec<PathBuf>,
}

impl Folder {
    fn read(path: &Path) -> Folder {
        let mut folder = Folder::default();
        for file in paths::list(path) {
            let (name, stem) = (file_name(&file).into_owned(), file_stem(&file));
            if has_extension(&file, "out") || has_extension(&file, "hsaco") {
                let prefix = ObjectName::parse(&stem).prefix.map(str::to_owned);
                folder.objects.entry(prefix).or_default().push(file);
            } else if let Some((prefix, kind)) = names::side_file(&name) {
                folder.side_files.entry(prefix.to_owned()).or_default().entry(kind).or_insert(file);
            } else if has_extension(&file, "att") {
                let TraceName { prefix, ids, .. } = TraceName::parse(&stem);
                ids.into_iter().for_each(|ids| {
                    _ = folder.traced.entry(ids.agent).or_default().insert(prefix.to_owned())
                });
            } else if name.contains("ui_output_") {
                folder.is_a_run = true;
            } else {
                folder.others.push(file);
            }
        }
        folder
    }

    /// The code objects with `prefix`; failing those, the ones that have no other owner.
    fn objects_of(&self, prefix: &str, has_ids: bool) -> Vec<&PathBuf> {
        let mut owned = self.objects.iter().filter(|(prefix, _)| prefix.is_some());
        let sole =
            owned.next().filter(|_| !has_ids && owned.next().is_none()).map(|(_, files)| files);
        // Batch schedulers also name their logs `job_12.out`.
        let is_elf = |file: &&PathBuf| text::bytes(file, 4).is_ok_and(|start| start == b"\x7fELF");
        match self.objects.get(&Some(prefix.to_owned())).or(sole) {
            Some(files) => files.iter().collect(),
            None => self.objects.get(&None).into_iter().flatten().filter(is_elf).collect(),
        }
    }

    fn prefixes(&self) -> BTreeSet<&String> {
        self.objects.keys().flatten().chain(self.side_files.keys()).collect()
    }
}

impl Processes {
    pub(super) fn of(&mut self, files: &Files) -> Arc<Process> {
        if !files.traces.is_empty() {
            return self.with_prefix(&files.folder, &files.prefix, files.ids.is_some());
        }
        let key = (files.folder.clone(), files.ids.map(|ids| ids.agent));
        if !self.without_traces.contains_key(&key) {
            let process = self.nearby(&key.0, key.1);
            self.without_traces.insert(key.clone(), process);
        }
        self.without_traces[&key].clone()
    }

    fn folder(&mut self, path: &Path) -> &Folder {
        self.folders.entry(path.to_owned()).or_insert_with(|| Folder::read(path))
    }

    fn with_prefix(&mut self, path: &Path, prefix: &str, has_ids: bool) -> Arc<Process> {
        let key = (path.to_owned(), prefix.to_owned());
        if !self.known.contains_key(&key) {
            let folder = self.folder(path);
            let side_files = folder.side_files.get(prefix).cloned().unwrap_or_default();
            let process = Process::new(&folder.objects_of(prefix, has_ids), side_files);
            self.known.insert(key.clone(), Arc::new(process));
        }
        self.known[&key].clone()
    }

    /// The process of a dispatch that has no trace to name it: the one that traced the same agent,
    /// or the only one in `home` and, as rocprofv3's default prefix has it, one folder below.
    fn nearby(&mut self, home: &Path, agent: Option<u64>) -> Arc<Process> {
        let mut folders = self.folder(home).others.clone();
        folders.retain(|below| agent.is_some() && below.is_dir() && !self.folder(below).is_a_run);
        folders.push(home.to_owned());
        let (mut all, mut tracing) = (Vec::new(), Vec::new());
        for path in &folders {
            let folder = self.folder(path);
            let here = |prefix: &String| (path, prefix.clone());
            all.extend(folder.prefixes().into_iter().map(here));
            tracing.extend(
                agent.and_then(|agent| folder.traced.get(&agent)).into_iter().flatten().map(here),
            );
        }
        let candidates = if tracing.is_empty() { all } else { tracing };
        let mut found: Vec<_> =
            candidates.iter().map(|(path, prefix)| self.with_prefix(path, prefix, true)).collect();
        if found.len() == 1 {
            return found.remove(0);
        }
        // Several can still agree on the GPU.
        let named_gpus = found.iter().filter_map(|one| one.gpu(agent)).map(str::to_owned).collect();
        Arc::new(Process { named_gpus, ..Process::default() })
    }
}

impl Process {
    fn new(objects: &[&PathBuf], side_files: BTreeMap<SideFile, PathBuf>) -> Process {
        let mut process = Process { side_files, ..Process::default() };
        for file in objects {
            let stem = file_stem(file);
            let name = ObjectName::parse(&stem);
            name.id.into_iter().for_each(|id| {
                _ = process.objects.entry(id).or_insert_with(|| Object::new(id, file))
            });
            process.named_gpus.extend(name.gpu.map(str::to_owned));
        }
        let list = process.side_files.get(&SideFile::Rocprofv2Objects);
        for (range, file) in
            list.map(|list| side_files::rocprofv2_objects(list)).unwrap_or_default()
        {
            process.objects.extend(file.map(|file| (range.id, Object::new(range.id, &file))));
            process.listed_ranges.push(range);
        }
        process
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        self.objects
            .values()
            .map(|object| &object.file)
            .chain(self.side_files.values())
            .map(PathBuf::as_path)
    }

    /// What `read` makes of a side file, once. One that is not there is empty.
    fn side_file<'a, T: Default>(
        &self,
        kind: SideFile,
        cell: &'a OnceLock<Result<T, Issue>>,
        read: fn(&Path) -> Result<T, Issue>,
    ) -> Result<&'a T, &'a Issue> {
        cell.get_or_init(|| self.side_files.get(&kind).map_or(Ok(T::default()), |file| read(file)))
            .as_ref()
    }

    pub(super) fn results(&self) -> Result<&Results, &Issue> {
        self.side_file(SideFile::Results, &self.results, Results::read)
    }

    fn launches(&self) -> Result<&BTreeMap<u64, Launch>, &Issue> {
        self.side_file(SideFile::KernelTrace, &self.launches, side_files::launches)
    }

    fn agent_gpus(&self) -> Result<&Vec<String>, &Issue> {
        self.side_file(SideFile::AgentInfo, &self.agent_gpus, side_files::gpus)
    }

    /// The side files that cannot be read.
    pub(super) fn health(&self) -> Health {
        let lost = |issue: &Issue| issue.clone().into_kind(IssueKind::SideFile);
        [self.launches().err(), self.agent_gpus().err(), self.results().err()]
            .into_iter()
            .flatten()
            .map(lost)
            .collect()
    }

    /// The load addresses for traces that announce none.
    pub(super) fn unannounced_ranges(&self, agent: Option<u64>) -> Vec<CodeRange> {
        let in_results = self.results().map(|results| results.ranges(agent)).unwrap_or_default();
        [self.listed_ranges.clone(), in_results].concat()
    }

    pub(super) fn launch(&self, dispatch: u64) -> Option<&Launch> {
        let in_results = self.results().ok().and_then(|results| results.launches.get(&dispatch));
        in_results.or_else(|| self.launches().ok()?.get(&dispatch))
    }

    /// The GPU's name. The sources that do not know the agent count if they name only one GPU.
    pub(super) fn gpu(&self, agent: Option<u64>) -> Option<&str> {
        fn only(names: &[String]) -> Option<&str> {
            names
                .first()
                .filter(|first| names.iter().all(|name| name == *first))
                .map(String::as_str)
        }
        only(&self.named_gpus)
            .or_else(|| only(self.agent_gpus().ok()?))
            .or_else(|| self.results().ok()?.gpu(agent?))
    }
}
