//! Hardware counters: rocprofv3's `counter_collection.csv`, with a row for each counter of each
//! launch, and rocprof-compute's `pmc_perf.csv`, with a column for each counter.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::spreadsheet::{self, Row, Table, whole_number};
use crate::{Error, Issue};

const KERNEL: [&str; 2] = ["Kernel_Name", "KernelName"];
const DISPATCH: [&str; 2] = ["Dispatch_Id", "Index"];
const GRID: [&str; 2] = ["Grid_Size", "grd"];
const WORKGROUP: [&str; 2] = ["Workgroup_Size", "wgr"];
/// The columns that describe a launch, in lower case and with only their letters.
const NOT_COUNTERS: &str = "accumvgpr agentid archvgpr beginns completens correlationid dispatchid \
    dispatchns durationns endns endtimestamp fbar gpuid grd gridsize index kernelid kernelname lds \
    ldsperworkgroup node obj pid processid queueid queueindex scr scratchperworkitem sgpr sig \
    starttimestamp threadid tid unnamed vgpr wavesize wgr workgroupsize";

/// The counters of one launch, each summed over its channels.
#[derive(Debug, Default)]
pub(crate) struct CountedLaunch {
    /// rocprofv3's dispatch id. rocprof-compute numbers launches in its own way.
    pub(crate) dispatch: Option<u64>,
    pub(crate) grid_size: Option<u64>,
    pub(crate) workgroup_size: Option<u64>,
    pub(crate) values: BTreeMap<Arc<str>, f64>,
}

/// The launches of each kernel, by its name.
type ByKernel = BTreeMap<String, Vec<CountedLaunch>>;

#[derive(Debug)]
pub(crate) struct CounterFile {
    pub(crate) path: PathBuf,
    launches: OnceLock<Result<ByKernel, Issue>>,
}

impl CounterFile {
    fn new(path: &Path) -> Arc<CounterFile> {
        Arc::new(CounterFile { path: path.to_owned(), launches: OnceLock::new() })
    }

    /// A file that the user named, which has to be readable.
    pub(super) fn given(path: &Path) -> Result<Arc<CounterFile>, Error> {
        let failed = |cause| Error::Io { path: path.to_owned(), cause };
        path.metadata().map_err(failed)?;
        let file = CounterFile::new(path);
        file.launches().map_err(|issue| failed(io::Error::other(issue.message.clone())))?;
        Ok(file)
    }

    pub(crate) fn launches(&self) -> Result<&ByKernel, &Issue> {
        let read = |table: &Table<'_>| match table.column("Counter_Name") {
            Some(name) => by_rows(table, name),
            None => by_columns(table),
        };
        self.launches.get_or_init(|| spreadsheet::read(&self.path, &KERNEL, read)).as_ref()
    }
}

/// Gives each file to the runs that it lies nearest to, since builds share their kernels' names.
pub(super) fn nearest<'a>(
    files: &BTreeSet<PathBuf>,
    homes: impl Iterator<Item = &'a Path>,
) -> HashMap<PathBuf, Vec<Arc<CounterFile>>> {
    let homes: BTreeSet<_> = homes.take_while(|_| !files.is_empty()).collect();
    let mut given = HashMap::<_, Vec<_>>::new();
    for path in files {
        let below =
            |folder: &'_ Path| Vec::from_iter(homes.iter().filter(|home| home.starts_with(folder)));
        // The run whose own folder it is, or else all runs below the nearest folder that has any.
        let near = path.ancestors().find_map(|folder| match homes.get(folder) {
            Some(home) => Some(vec![home]),
            None => Some(below(folder)).filter(|homes| !homes.is_empty()),
        });
        let file = CounterFile::new(path);
        near.into_iter()
            .flatten()
            .for_each(|home| given.entry(home.to_path_buf()).or_default().push(file.clone()));
    }
    given
}

/// The columns that both layouts have.
struct Launches<'a> {
    table: &'a Table<'a>,
    kernel: usize,
    sizes: [Option<usize>; 2],
    dispatch: Option<usize>,
}

impl<'a> Launches<'a> {
    fn of(table: &'a Table<'a>) -> Launches<'a> {
        let column = |names: [&str; 2]| names.iter().find_map(|name| table.column(name));
        let (kernel, sizes) = (column(KERNEL).unwrap_or_default(), [GRID, WORKGROUP].map(column));
        Launches { table, kernel, sizes, dispatch: column(DISPATCH) }
    }

    fn launch(&self, row: &Row<'_>) -> CountedLaunch {
        let [grid_size, workgroup_size] = self.sizes.map(|column| whole_number(row.cell(column?)));
        CountedLaunch { grid_size, workgroup_size, ..CountedLaunch::default() }
    }

    /// Whether it is a launch, and no blank row, remark or sum.
    fn is_launch(&self, row: &Row<'_>) -> bool {
        !row.cell(self.kernel).is_empty()
            && self.dispatch.is_none_or(|it| whole_number(row.cell(it)).is_some())
    }

    /// `None` for a counter that was not collected.
    fn value(&self, row: &Row<'_>, column: usize) -> Result<Option<f64>, String> {
        let cell = row.cell(column);
        let (plain, whole) =
            (|| cell.parse::<f64>().ok(), || whole_number(cell).map(|it| it as f64));
        // Where the comma is the decimal mark, it cannot part the cells, and the point groups digits.
        let value = match self.table.separator {
            b';' => whole()
                .or_else(plain)
                .or_else(|| cell.replace('.', "").replace(',', ".").parse().ok()),
            _ => plain().or_else(whole).or_else(|| cell.replace(',', "").parse().ok()),
        };
        match value {
            None if !cell.is_empty() && !cell.eq_ignore_ascii_case("n/a") => {
                Err(format!("{} is {cell:?}, not a number", self.table.names[column]))
            }
            value => Ok(value.filter(|value| value.is_finite())),
        }
    }
}

fn by_rows(table: &Table<'_>, name: usize) -> Result<ByKernel, String> {
    let (columns, process) = (Launches::of(table), table.column("Process_Id"));
    let value = table.column("Counter_Value").ok_or("there is no column Counter_Value")?;
    let dispatch = columns.dispatch.ok_or("there is no column Dispatch_Id")?;
    let (mut launches, mut names) = (BTreeMap::new(), BTreeSet::<Arc<str>>::new());
    table.rows(|row| {
        let value = if columns.is_launch(&row) { columns.value(&row, value)? } else { None };
        let Some(value) = value else { return Ok(()) };
        let key @ (_, dispatch) =
            (process.and_then(|it| whole_number(row.cell(it))), whole_number(row.cell(dispatch)));
        let (_, launch) = (launches.entry(key)).or_insert_with(|| {
            (
                row.cell(columns.kernel).to_owned(),
                CountedLaunch { dispatch, ..columns.launch(&row) },
            )
        });
        let name = without_channel(row.cell(name));
        let name = names.get(name).cloned().unwrap_or_else(|| name.into());
        names.insert(name.clone());
        *launch.values.entry(name).or_default() += value;
        Ok(())
    })?;
    let mut all = ByKernel::new();
    launches.into_values().for_each(|(kernel, launch)| all.entry(kernel).or_default().push(launch));
    Ok(all)
}

fn by_columns(table: &Table<'_>) -> Result<ByKernel, String> {
    let is_counter = |name: &str| {
        let letters = name.replace(|it: char| !it.is_ascii_alphabetic(), "").to_ascii_lowercase();
        !letters.is_empty() && !NOT_COUNTERS.split(' ').any(|known| known == letters)
    };
    // A counter that was collected in two passes has two columns, of which one is enough.
    let mut seen = BTreeSet::new();
    let named =
        table.names.iter().enumerate().filter(|(_, name)| is_counter(name) && seen.insert(*name));
    let counters: Vec<(_, Arc<str>)> = named
        .map(|(column, name)| (column, usual_spelling(without_channel(name)).into()))
        .collect();
    let (columns, mut all) = (Launches::of(table), ByKernel::new());
    let (mut has_number, mut faults) =
        (vec![false; table.names.len()], vec![None; table.names.len()]);
    table.rows(|row| {
        if !columns.is_launch(&row) {
            return Ok(());
        }
        let mut launch = columns.launch(&row);
        for (column, name) in &counters {
            match columns.value(&row, *column) {
                Ok(None) => {}
                Ok(Some(value)) => {
                    *launch.values.entry(name.clone()).or_default() += value;
                    has_number[*column] = true;
                }
                Err(cause) => _ = faults[*column].get_or_insert(cause),
            }
            // A column of nothing but text is someone's remarks.
            if let Some(cause) = faults[*column].take_if(|_| has_number[*column]) {
                return Err(cause);
            }
        }
        all.entry(row.cell(columns.kernel).to_owned()).or_default().push(launch);
        Ok(())
    })?;
    Ok(all)
}

/// `TCC_HIT` for `TCC_HIT[12]`.
fn without_channel(name: &str) -> &str {
    name.split('[').next().unwrap_or(name)
}

/// `TA_BUSY_sum` for a heading that was put all into one case. Names in mixed case are as written.
fn usual_spelling(name: &str) -> String {
    match name.contains(char::is_uppercase) {
        true => name.replace("_SUM", "_sum"),
        false => name.to_uppercase().replace("_SUM", "_sum"),
    }
}
