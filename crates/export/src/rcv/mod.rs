//! The `ui_output_*` folders and stats files of rocprofv3, which ROCprof Compute Viewer reads.

mod code;
mod engine;
mod index;
mod samples;
mod snapshots;
mod states;
mod waitcnt;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde::Serialize;
use wavelens_analysis::Dispatch;
use wavelens_output::stats::write_stats_file;

use crate::pass::UntilError;
use code::Lines;
use engine::EngineFiles;

/// The version of rocprofv3's layout.
const LAYOUT_VERSION: &str = "3.0.0";

/// Writes a `ui_output_agent_A_dispatch_D` folder and its stats file into `folder` for each
/// dispatch. Where several share that name, the second goes into `run_2`, and so on.
pub fn write(folder: &Path, dispatches: &[Dispatch]) -> io::Result<()> {
    let mut uses = BTreeMap::<String, u32>::new();
    for (position, dispatch) in (1..).zip(dispatches) {
        let (agent, number) =
            (dispatch.agent().unwrap_or(0), dispatch.number().unwrap_or(position));
        let name = format!("ui_output_agent_{agent}_dispatch_{number}");
        let parent = match *uses.entry(name.clone()).and_modify(|runs| *runs += 1).or_insert(1) {
            1 => folder.to_owned(),
            run => folder.join(format!("run_{run}")),
        };
        write_dispatch(&parent, &name, dispatch)?;
    }
    Ok(())
}

fn write_dispatch(parent: &Path, name: &str, dispatch: &Dispatch) -> io::Result<()> {
    let (folder, profile) = (parent.join(name), dispatch.profile());
    fs::create_dir_all(&folder)?;
    let costs = profile.row_costs(&profile.kernels);
    create(&parent.join(format!("stats_{name}.csv")), |out| {
        write_stats_file(out, &profile.listing, &costs, profile.has_stall_and_idle)
    })?;
    let lines = Lines::new(dispatch, &costs);
    save(&folder, "code.json", &lines.file)?;

    let program = waitcnt::Program::new(&profile.listing, dispatch.target().target.family.gfxip());
    let engines = dispatch.fold(
        |engine| UntilError(Ok(EngineFiles::new(&folder, engine.number, &lines, &program))),
        |fold| fold.0?.finish(),
    );
    let engines = engines.value.into_iter().collect::<io::Result<Vec<_>>>()?;
    index::write(&folder, dispatch, &engines)?;
    states::write(&folder, &Vec::from_iter(engines.iter().map(|engine| &engine.states)))?;
    snapshots::write(&folder, dispatch)
}

fn save(folder: &Path, name: &str, content: &impl Serialize) -> io::Result<()> {
    create(&folder.join(name), |out| Ok(serde_json::to_writer(out, content)?))
}

fn create(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::new(File::create(path)?);
    fill(&mut out)?;
    out.flush()
}

/// rocprofv3 writes most empty lists as `null`.
fn or_null<T>(list: Vec<T>) -> Option<Vec<T>> {
    (!list.is_empty()).then_some(list)
}
