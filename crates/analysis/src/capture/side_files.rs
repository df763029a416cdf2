//! The profiler's general output. It only adds detail, so what cannot be read is left out.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use wavelens_decode::CodeRange;

use super::inventory::{file_name, folder_of};
use super::text;

/// A row of `kernel_trace.csv`.
#[derive(Debug, Deserialize)]
pub(super) struct Launch {
    #[serde(rename = "Dispatch_Id")]
    dispatch: u64,
    #[serde(rename = "Kernel_Name")]
    pub(super) kernel: String,
    #[serde(rename = "LDS_Block_Size", alias = "Group_Segment_Size")]
    pub(super) lds_bytes: Option<u32>,
    #[serde(rename = "Scratch_Size", alias = "Private_Segment_Size")]
    pub(super) scratch_bytes: Option<u32>,
    #[serde(rename = "VGPR_Count")]
    pub(super) vgprs: Option<u32>,
    #[serde(rename = "Accum_VGPR_Count")]
    pub(super) agprs: Option<u32>,
    #[serde(rename = "SGPR_Count")]
    pub(super) sgprs: Option<u32>,
    #[serde(rename = "Workgroup_Size_X")]
    workgroup_x: u32,
    #[serde(rename = "Workgroup_Size_Y")]
    workgroup_y: u32,
    #[serde(rename = "Workgroup_Size_Z")]
    workgroup_z: u32,
    #[serde(rename = "Grid_Size_X")]
    grid_x: u32,
    #[serde(rename = "Grid_Size_Y")]
    grid_y: u32,
    #[serde(rename = "Grid_Size_Z")]
    grid_z: u32,
}

impl Launch {
    pub(super) fn workgroup_size(&self) -> [u32; 3] {
        [self.workgroup_x, self.workgroup_y, self.workgroup_z]
    }

    pub(super) fn grid_size(&self) -> [u32; 3] {
        [self.grid_x, self.grid_y, self.grid_z]
    }
}

fn rows<T: DeserializeOwned>(file: &Path) -> Vec<T> {
    let content = text::read(file).unwrap_or_default();
    csv::Reader::from_reader(content.as_bytes()).deserialize().flatten().collect()
}

/// By dispatch number.
pub(super) fn launches(file: &Path) -> BTreeMap<u64, Launch> {
    rows(file).into_iter().map(|launch: Launch| (launch.dispatch, launch)).collect()
}

/// The GPUs in `agent_info.csv`.
pub(super) fn gpus(file: &Path) -> Vec<String> {
    #[derive(Deserialize)]
    struct Agent {
        #[serde(rename = "Name")]
        name: String,
    }
    rows(file)
        .into_iter()
        .map(|Agent { name }| name)
        .filter(|name| name.starts_with("gfx"))
        .collect()
}

/// The code objects in rocprofv2's `kernel.txt`, each with its file if that lies beside the list.
pub(super) fn rocprofv2_objects(list: &Path) -> Vec<(CodeRange, Option<PathBuf>)> {
    let hex = |word: &str| u64::from_str_radix(word.trim_start_matches("0x"), 16).ok();
    let object = |line: &str| {
        let mut words = line.trim().splitn(4, ' ');
        let (base, size, id) =
            (hex(words.next()?)?, hex(words.next()?)?, words.next()?.parse().ok()?);
        let file = text::inside(folder_of(list), &file_name(Path::new(words.next()?)));
        Some((CodeRange { id, base, size }, file.ok().filter(|file| file.is_file())))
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
pub(super) struct KernelSymbol {
    code_object_id: u64,
    kernel_name: String,
    pub(super) group_segment_size: Option<u32>,
    pub(super) private_segment_size: Option<u32>,
    pub(super) sgpr_count: Option<u32>,
    pub(super) arch_vgpr_count: Option<u32>,
    pub(super) accum_vgpr_count: Option<u32>,
}

impl Results {
    pub(super) fn read(file: &Path) -> Results {
        #[derive(Deserialize)]
        struct File {
            #[serde(rename = "rocprofiler-sdk-tool")]
            processes: Vec<Results>,
        }
        let first = |File { processes }| processes.into_iter().next();
        text::read_json(file).ok().and_then(first).unwrap_or_default()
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
