//! The profiler's general output, which only adds detail.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use wavelens_decode::CodeRange;

use super::paths::{self, file_name, folder_of};
use super::spreadsheet::{self, Row};
use super::text;
use crate::Issue;

/// A launch in the kernel trace, from `kernel_trace.csv` or `results.json`.
#[derive(Debug)]
pub(crate) struct Launch {
    pub(crate) kernel: String,
    pub(crate) lds_bytes: Option<u32>,
    /// Whether that includes the dynamic part, which the CSV lacks.
    pub(crate) has_all_lds: bool,
    pub(crate) scratch_bytes: Option<u32>,
    pub(crate) vgprs: Option<u32>,
    pub(crate) agprs: Option<u32>,
    pub(crate) sgprs: Option<u32>,
    pub(crate) workgroup_size: [u32; 3],
    pub(crate) grid_size: [u32; 3],
}

/// By dispatch number.
pub(super) fn launches(file: &Path) -> Result<BTreeMap<u64, Launch>, Issue> {
    let mut launches = BTreeMap::new();
    let mut add = |row: Row<'_>| {
        // Other rows are blank, or remarks.
        let Some(number) = row.number("Dispatch_Id") else { return Ok(()) };
        let either = |name, older_name| row.number(name).or_else(|| row.number(older_name));
        let needed = |name| row.number(name).ok_or_else(|| format!("{name} is not a whole number"));
        let size = |[x, y, z]: [_; 3]| Ok::<_, String>([needed(x)?, needed(y)?, needed(z)?]);
        let launch = Launch {
            kernel: row.text("Kernel_Name").ok_or("there is no Kernel_Name")?.to_owned(),
            lds_bytes: either("LDS_Block_Size", "Group_Segment_Size"),
            has_all_lds: false,
            scratch_bytes: either("Scratch_Size", "Private_Segment_Size"),
            vgprs: row.number("VGPR_Count"),
            agprs: row.number("Accum_VGPR_Count"),
            sgprs: row.number("SGPR_Count"),
            workgroup_size: size(["Workgroup_Size_X", "Workgroup_Size_Y", "Workgroup_Size_Z"])?,
            grid_size: size(["Grid_Size_X", "Grid_Size_Y", "Grid_Size_Z"])?,
        };
        launches.insert(number, launch);
        Ok(())
    };
    spreadsheet::read(file, &["Dispatch_Id"], |table| table.rows(&mut add))?;
    Ok(launches)
}

/// The GPUs in `agent_info.csv`.
pub(super) fn gpus(file: &Path) -> Result<Vec<String>, Issue> {
    let mut gpus = Vec::new();
    let add = |row: Row<'_>| {
        gpus.extend(row.text("Name").filter(|name| name.starts_with("gfx")).map(str::to_owned));
        Ok(())
    };
    spreadsheet::read(file, &["Name"], |table| table.rows(add))?;
    Ok(gpus)
}

/// The code objects in rocprofv2's `kernel.txt`, each with its file if that lies beside the list.
pub(super) fn rocprofv2_objects(list: &Path) -> Vec<(CodeRange, Option<PathBuf>)> {
    let hex = |word: &str| u64::from_str_radix(word.trim_start_matches("0x"), 16).ok();
    let object = |line: &str| {
        let mut words = line.trim().splitn(4, ' ');
        let (base, size, id) =
            (hex(words.next()?)?, hex(words.next()?)?, words.next()?.parse().ok()?);
        let file = text::inside(folder_of(list), &file_name(Path::new(words.next()?)));
        Some((CodeRange { id, base, size }, file.ok().and_then(|file| paths::stored(&file))))
    };
    text::read(list).unwrap_or_default().lines().filter_map(object).collect()
}

/// The first process of `results.json`.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Results {
    agents: Vec<Agent>,
    code_objects: Vec<LoadedObject>,
    kernel_symbols: Vec<KernelSymbol>,
    buffer_records: Records,
    /// The records, by dispatch number.
    #[serde(skip)]
    pub(super) launches: BTreeMap<u64, Launch>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Records {
    kernel_dispatch: Vec<Record>,
}

#[derive(Debug, Deserialize)]
struct Record {
    dispatch_info: Packet,
}

#[derive(Debug, Deserialize)]
struct Packet {
    dispatch_id: u64,
    kernel_id: u64,
    private_segment_size: Option<u32>,
    group_segment_size: Option<u32>,
    workgroup_size: Size,
    grid_size: Size,
}

#[derive(Debug, Deserialize)]
struct Size {
    x: u32,
    y: u32,
    z: u32,
}

#[derive(Debug, Deserialize)]
struct Handle {
    handle: u64,
}

#[derive(Debug, Deserialize)]
struct Agent {
    id: Handle,
    name: String,
}

#[derive(Debug, Deserialize)]
struct LoadedObject {
    code_object_id: u64,
    agent_id: Option<Handle>,
    load_base: u64,
    load_size: u64,
}

#[derive(Debug, Deserialize)]
pub(crate) struct KernelSymbol {
    kernel_id: Option<u64>,
    code_object_id: u64,
    kernel_name: String,
    pub(crate) group_segment_size: Option<u32>,
    pub(crate) private_segment_size: Option<u32>,
    pub(crate) sgpr_count: Option<u32>,
    pub(crate) arch_vgpr_count: Option<u32>,
    pub(crate) accum_vgpr_count: Option<u32>,
}

impl Results {
    pub(super) fn read(file: &Path) -> Result<Results, Issue> {
        #[derive(Deserialize)]
        struct File {
            #[serde(rename = "rocprofiler-sdk-tool")]
            processes: Vec<Results>,
        }
        let first = |File { processes }| processes.into_iter().next();
        let mut results: Results = first(text::read_json(file)?).unwrap_or_default();
        let kernels: BTreeMap<_, _> =
            results.kernel_symbols.iter().map(|it| (it.kernel_id, it)).collect();
        for Record { dispatch_info: packet } in
            std::mem::take(&mut results.buffer_records.kernel_dispatch)
        {
            let Some(kernel) = kernels.get(&Some(packet.kernel_id)) else { continue };
            let [workgroup_size, grid_size] =
                [packet.workgroup_size, packet.grid_size].map(|it| [it.x, it.y, it.z]);
            let launch = Launch {
                kernel: kernel.kernel_name.trim_end_matches(".kd").to_owned(),
                lds_bytes: packet.group_segment_size,
                has_all_lds: packet.group_segment_size.is_some(),
                scratch_bytes: packet.private_segment_size,
                vgprs: kernel.arch_vgpr_count,
                agprs: kernel.accum_vgpr_count,
                sgprs: kernel.sgpr_count,
                workgroup_size,
                grid_size,
            };
            results.launches.insert(packet.dispatch_id, launch);
        }
        Ok(results)
    }

    pub(super) fn gpu(&self, agent: u64) -> Option<&str> {
        self.agents.iter().find(|found| found.id.handle == agent).map(|found| &*found.name)
    }

    pub(super) fn ranges(&self, agent: Option<u64>) -> Vec<CodeRange> {
        let on_agent = |object: &&LoadedObject| {
            object.code_object_id != 0
                && agent.zip(object.agent_id.as_ref()).is_none_or(|(agent, id)| id.handle == agent)
        };
        (self.code_objects.iter().filter(on_agent))
            .map(|object| CodeRange {
                id: object.code_object_id,
                base: object.load_base,
                size: object.load_size,
            })
            .collect()
    }

    pub(super) fn kernel(&self, code_object: u64, mangled: &str) -> Option<&KernelSymbol> {
        self.kernel_symbols.iter().find(|kernel| {
            kernel.code_object_id == code_object
                && kernel.kernel_name.strip_suffix(".kd") == Some(mangled)
        })
    }
}
