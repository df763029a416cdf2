//! What the names of a capture's files say. A prefix is free text, so they are read from the right.

/// The agent and the dispatch that a name states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Ids {
    pub(super) dispatch: u64,
    pub(super) agent: u64,
}

impl Ids {
    /// Stands for all, where it only matters that there are some.
    pub(super) const ANY: Ids = Ids { dispatch: 0, agent: 0 };

    /// The name of the dispatch's JSON folder.
    pub(super) fn ui_folder(self) -> String {
        format!("ui_output_agent_{}_dispatch_{}", self.agent, self.dispatch)
    }

    /// Finds the ids in the name of a JSON folder or a stats file, whatever was added around them.
    pub(super) fn find(name: &str) -> Option<Ids> {
        let (before, after) = name.rsplit_once("_dispatch_")?;
        let (before, agent) = trailing_number(before)?;
        let dispatch = leading_number(after)?;
        before.ends_with("agent_").then_some(Ids { dispatch, agent })
    }
}

/// The parts of an `.att` file's name.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct TraceName<'a> {
    /// rocprofv3's `-o` prefix, or else whatever the files of one dispatch share.
    pub(super) prefix: &'a str,
    pub(super) ids: Option<Ids>,
    pub(super) engine: u32,
}

impl TraceName<'_> {
    pub(super) fn parse(stem: &str) -> TraceName<'_> {
        let stem = before_copying(stem);
        let alone = TraceName { prefix: stem, ids: None, engine: 0 };
        Self::of_rocprofv3(stem).or_else(|| Self::ending_in_engine(stem)).unwrap_or(alone)
    }

    /// Whatever follows the dispatch was added later.
    fn of_rocprofv3(stem: &str) -> Option<TraceName<'_>> {
        let (before, after) = stem.rsplit_once("_shader_engine_")?;
        let ((rest, agent), (engine, after)) = (trailing_number(before)?, after.split_once('_')?);
        Some(TraceName {
            prefix: rest.strip_suffix('_').unwrap_or(rest),
            ids: Some(Ids { dispatch: leading_number(after)?, agent }),
            engine: engine.parse().ok()?,
        })
    }

    /// rocprofv2's `<kernel>_v<n>_se<S>`, and the names that AMD's viewer takes.
    fn ending_in_engine(stem: &str) -> Option<TraceName<'_>> {
        let (rest, engine) = trailing_number(stem)?;
        let prefix = match rest {
            "" | "se" => "",
            _ => rest.strip_suffix("shader_engine_").or_else(|| rest.strip_suffix("_se"))?,
        };
        Some(TraceName {
            prefix: prefix.trim_end_matches('_'),
            ids: None,
            engine: engine.try_into().ok()?,
        })
    }
}

/// The parts of a code object's file name.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct ObjectName<'a> {
    /// Absent unless rocprofv3 chose the name.
    pub(super) prefix: Option<&'a str>,
    pub(super) gpu: Option<&'a str>,
    pub(super) id: Option<u64>,
}

impl ObjectName<'_> {
    pub(super) fn parse(stem: &str) -> ObjectName<'_> {
        let numbered = trailing_number(before_copying(stem))
            .filter(|(rest, id)| rest.ends_with('_') && *id != 0);
        let Some((rest, id)) = numbered else { return ObjectName::default() };
        let (prefix, gpu) = (rest.strip_suffix("_code_object_id_"))
            .map(|rest| rest.rsplit_once('_').unwrap_or(("", rest)))
            .unzip();
        ObjectName { prefix, gpu: gpu.filter(|gpu| gpu.starts_with("gfx")), id: Some(id) }
    }
}

/// The kernel in rocprofv2's prefix `<kernel>_v<n>`.
pub(super) fn rocprofv2_kernel(prefix: &str) -> Option<&str> {
    trailing_number(prefix)?.0.strip_suffix("_v")
}

/// The engine of a wave file, `se<S>_sm<SIMD>_sl<slot>_wv<serial>.json`, and its serial.
pub(super) fn wave_file(name: &str) -> Option<(u32, u64)> {
    let (rest, serial) = trailing_number(name.strip_suffix(".json")?)?;
    let engine = rest.strip_suffix("_wv")?.strip_prefix("se")?.split_once("_sm")?.0;
    Some((engine.parse().ok()?, serial))
}

/// Whether rocprofv3 gives a file of its JSON folder this name.
pub(super) fn is_ui_file(name: &str) -> bool {
    let stem = name.strip_suffix(".json").unwrap_or_default();
    ["code", "filenames", "occupancy", "realtime", "snapshots"].contains(&stem)
        || ["wstates", "shaderdata_", "other_simd_"].iter().any(|start| stem.starts_with(start))
        || stem.ends_with("_perfcounter")
        || wave_file(name).is_some()
        || name == "att_output.csv"
        || name.starts_with("source_")
}

/// The profiler's general output that adds detail to a trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SideFile {
    Results,
    KernelTrace,
    AgentInfo,
    Rocprofv2Objects,
}

/// The prefix and the kind of a side file.
pub(super) fn side_file(name: &str) -> Option<(&str, SideFile)> {
    let (stem, extension) = name.rsplit_once('.')?;
    let kinds = [
        ("results", "json", SideFile::Results),
        ("kernel_trace", "csv", SideFile::KernelTrace),
        ("agent_info", "csv", SideFile::AgentInfo),
        ("kernel", "txt", SideFile::Rocprofv2Objects),
    ];
    kinds.into_iter().filter(|(_, end, _)| *end == extension).find_map(|(ending, _, kind)| {
        let prefix = before_copying(stem).strip_suffix(ending)?;
        let is_bare = prefix.is_empty() && extension == "csv";
        Some((if is_bare { prefix } else { prefix.strip_suffix('_')? }, kind))
    })
}

/// Whether it is rocprofv3's or rocprof-compute's file of hardware counters.
pub(super) fn is_counter_file(name: &str) -> bool {
    let stem = name.strip_suffix(".csv").map_or("", before_copying);
    stem.ends_with("counter_collection") || stem.ends_with("pmc_perf")
}

/// A name without what file managers and browsers add to that of a copy.
pub(super) fn before_copying(stem: &str) -> &str {
    let unnumbered = trailing_number(stem).map_or(stem, |(rest, _)| rest.trim_end());
    let bracketed = stem.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    let marked = [" - Copy", " copy", " Copy", "_copy", "-copy"]
        .iter()
        .find_map(|mark| unnumbered.strip_suffix(mark));
    let is_mark = |inside: &str| inside.contains("copy") || inside.parse::<u32>().is_ok();
    let shorter = (stem.strip_prefix("Copy of ").or(marked))
        .or(bracketed.filter(|(_, inside)| is_mark(inside)).map(|(rest, _)| rest.trim_end()));
    shorter.map_or(stem, before_copying)
}

fn leading_number(text: &str) -> Option<u64> {
    text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn trailing_number(text: &str) -> Option<(&str, u64)> {
    let rest = text.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((rest, text[rest.len()..].parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_may_look_like_the_rest_of_the_name() {
        let name = TraceName::parse("run_2_shader_engine_9_77_shader_engine_31_6");
        let ids = Some(Ids { agent: 77, dispatch: 6 });
        assert_eq!(name, TraceName { prefix: "run_2_shader_engine_9", ids, engine: 31 });
    }

    #[test]
    fn other_producers_name_only_the_engine() {
        for (stem, prefix, engine) in [
            ("gemm_v1_se7", "gemm_v1", 7),
            ("se3", "", 3),
            ("12", "", 12),
            ("a_shader_engine_2", "a", 2),
            ("base64", "base64", 0),
        ] {
            assert_eq!(TraceName::parse(stem), TraceName { prefix, ids: None, engine });
        }
    }

    #[test]
    fn code_objects_are_numbered_after_the_last_underscore() {
        let whole = ObjectName { prefix: Some("a_1"), gpu: Some("gfx942"), id: Some(12) };
        assert_eq!(ObjectName::parse("a_1_gfx942_code_object_id_12"), whole);
        assert_eq!(ObjectName::parse("kernel_3").id, Some(3));
        assert_eq!(ObjectName::parse("kernel_gfx942").id, None);
    }

    #[test]
    fn the_marks_of_a_copy_come_off() {
        for name in [
            "a_1",
            "a_1 (2)",
            "a_1(2)",
            "a_1 copy 3",
            "a_1 - Copy (2)",
            "Copy of a_1",
            "a_1 (copy)",
        ] {
            assert_eq!(before_copying(name), "a_1", "{name}");
        }
        assert_eq!(before_copying("run 2 (tuned)"), "run 2 (tuned)");
    }

    #[test]
    fn ids_survive_additions_to_a_name() {
        let ids = Ids::find("Copy of stats_ui_output_agent_5_dispatch_12 (1).csv");
        assert_eq!(ids, Some(Ids { agent: 5, dispatch: 12 }));
    }
}
