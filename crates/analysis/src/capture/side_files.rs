//! The profiler's general output. It only adds detail, so what cannot be read is left out.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use wavelens_decode::CodeRange;

use super::inventory::{file_name, folder_of};
use super::spreadsheet::{Heading, lines, whole_number};
use super::text;

/// A row of `kernel_trace.csv`.
#[derive(Debug)]
pub(super) struct Launch {
    pub(super) kernel: String,
    pub(super) lds_bytes: Option<u32>,
    pub(super) scratch_bytes: Option<u32>,
    pub(super) vgprs: Option<u32>,
    pub(super) agprs: Option<u32>,
    pub(super) sgprs: Option<u32>,
    pub(super) workgroup_size: [u32; 3],
    pub(super) grid_size: [u32; 3],
}

/// The cells of one line, by the names of their columns.
struct Row<'a> {
    heading: &'a Heading,
    cells: Vec<Cow<'a, str>>,
}

impl Row<'_> {
    fn text(&self, column: &str) -> Option<&str> {
        Some(self.cells.get(self.heading.column(column)?)?)
    }

    fn number<T: TryFrom<u64>>(&self, column: &str) -> Option<T> {
        whole_number(self.text(column)?)?.try_into().ok()
    }

    fn size(&self, [x, y, z]: [&str; 3]) -> Option<[u32; 3]> {
        Some([self.number(x)?, self.number(y)?, self.number(z)?])
    }
}

/// What `read` makes of each row below the heading that names the column `key`.
fn rows<T>(file: &Path, key: &str, read: impl Fn(Row<'_>) -> Option<T>) -> Vec<T> {
    let all = text::with_text(file, u64::MAX, |content| {
        let mut lines = lines(content);
        let heading = &lines.find_map(|line| Heading::parse(line, key))?;
        let row = |line| read(Row { heading, cells: heading.cells(line, None) });
        Some(lines.filter_map(row).collect())
    });
    all.ok().flatten().unwrap_or_default()
}

/// By dispatch number.
pub(super) fn launches(file: &Path) -> BTreeMap<u64, Launch> {
    BTreeMap::from_iter(rows(file, "Dispatch_Id", |row| {
        let either = |name, older_name| row.number(name).or_else(|| row.number(older_name));
        let launch = Launch {
            kernel: row.text("Kernel_Name")?.to_owned(),
            lds_bytes: either("LDS_Block_Size", "Group_Segment_Size"),
            scratch_bytes: either("Scratch_Size", "Private_Segment_Size"),
            vgprs: row.number("VGPR_Count"),
            agprs: row.number("Accum_VGPR_Count"),
            sgprs: row.number("SGPR_Count"),
            workgroup_size: row.size([
                "Workgroup_Size_X",
                "Workgroup_Size_Y",
                "Workgroup_Size_Z",
            ])?,
            grid_size: row.size(["Grid_Size_X", "Grid_Size_Y", "Grid_Size_Z"])?,
        };
        Some((row.number("Dispatch_Id")?, launch))
    }))
}

/// The GPUs in `agent_info.csv`.
pub(super) fn gpus(file: &Path) -> Vec<String> {
    rows(file, "Name", |row| {
        row.text("Name").filter(|name| name.starts_with("gfx")).map(str::to_owned)
    })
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
