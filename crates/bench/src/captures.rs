//! Generated capture folders of any size.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use wavelens_codeobj::CodeObject;
use wavelens_decode::{Family, Header, Pc};
use wavelens_testkit::listing::Listing;
use wavelens_testkit::simulate::{Simulation, loop_kernel};
use wavelens_testkit::{checkout, kernels, shared};

use crate::Result;

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// A loop kernel on `engines` shader engines, with `megabytes` of trace in all.
pub fn looping(family: Family, engines: usize, megabytes: usize) -> Result<TempDir> {
    let (folder, simulation) = (TempDir::new()?, Simulation::new(family, loop_kernel(), 200));
    fs::write(
        folder.path().join("stats_ui_output_agent_1_dispatch_1.csv"),
        simulation.listing.to_csv("loop"),
    )?;
    // Times are deltas, so a trace can simply go on with the same tokens again.
    let trace = simulation.trace();
    let (header, tokens) = trace.split_at(Header::BYTES);
    for engine in 0..engines {
        let mut file =
            File::create(folder.path().join(format!("bench_1_shader_engine_{engine}_1.att")))?;
        file.write_all(header)?;
        for _ in 0..(megabytes * 1_000_000 / engines).div_ceil(tokens.len()) {
            file.write_all(tokens)?;
        }
        // Otherwise the kernel writes it back later, on a core that the timed command wants.
        file.sync_all()?;
    }
    Ok(folder)
}

/// A code object with 8,000 inlined functions in 40 kernels, and a trace of one. It needs clang.
pub fn inlined() -> Result<Option<TempDir>> {
    let Some(path) = kernels::build_inlined("gfx942", 40, 200) else { return Ok(None) };
    let object = CodeObject::open(&path)?;
    let kernel = object.symbols().last().ok_or("the object has no kernel")?;
    let lines = object.instructions(kernel)?.into_iter();
    let listing = Listing(
        lines.map(|line| (Pc::new(1, line.address), (line.text, line.size.into()))).collect(),
    );

    let folder = TempDir::new()?;
    fs::copy(path, folder.path().join("bench_gfx942_code_object_id_1.out"))?;
    let trace = Simulation::new(Family::Gfx9, listing, 1).trace();
    fs::write(folder.path().join("bench_1_shader_engine_0_1.att"), trace)?;
    Ok(Some(folder))
}

/// One run with `count` copies of a dispatch: a real one of PyTorch, or else the tuned example.
pub fn dispatches(count: usize) -> Result<TempDir> {
    let real = shared("corpus/gfx950-pytorch").map(|folder| (folder, 6));
    let (original, id) = real.unwrap_or((checkout().join("examples/gemm-tuned"), 1));
    let folder = TempDir::new()?;
    for file in files_under(&original) {
        let name = file.strip_prefix(&original)?.to_string_lossy();
        let named = |number: usize, end| format!("_{number}{end}");
        let mut ends = [".att", ".csv", "/"].into_iter();
        let Some(end) = ends.find(|end| name.contains(&named(id, *end))) else { continue };
        let copy = |number| folder.path().join(name.replace(&named(id, end), &named(number, end)));
        for number in 1..=count {
            fs::create_dir_all(copy(number).parent().ok_or("it has a folder")?)?;
            match number {
                1 => fs::copy(&file, copy(1)).map(drop),
                _ => fs::hard_link(copy(1), copy(number)),
            }?;
        }
    }
    Ok(folder)
}
