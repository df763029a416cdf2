//! What the names of a capture's files say. A prefix is free text, so they are read from the right.

/// The agent and the dispatch that a name states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ids {
    pub(super) dispatch: u64,
    pub(super) agent: u64,
}

impl Ids {
    /// The name of the dispatch's JSON folder.
    pub(super) fn ui_folder(self) -> String {
        format!("ui_output_agent_{}_dispatch_{}", self.agent, self.dispatch)
    }

    /// Finds the ids in the name of a JSON folder or a stats file, whatever was added around them.
    pub(super) fn find(name: &str) -> Option<Ids> {
        let (before, after) = name.rsplit_once("_dispatch_")?;
        let (before, agent) = trailing_number(before)?;
        let dispatch = after.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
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
        let alone = TraceName { prefix: stem, ids: None, engine: 0 };
        Self::of_rocprofv3(stem).or_else(|| Self::ending_in_engine(stem)).unwrap_or(alone)
    }

    fn of_rocprofv3(stem: &str) -> Option<TraceName<'_>> {
        let (rest, dispatch) = trailing_number(stem)?;
        let (rest, engine) = trailing_number(rest.strip_suffix('_')?)?;
        let (rest, agent) = trailing_number(rest.strip_suffix("_shader_engine_")?)?;
        let prefix = rest.strip_suffix('_').unwrap_or(rest);
        Some(TraceName {
            prefix,
            ids: Some(Ids { dispatch, agent }),
            engine: engine.try_into().ok()?,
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
        let numbered = trailing_number(stem).filter(|(rest, id)| rest.ends_with('_') && *id != 0);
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
    fn ids_survive_additions_to_a_name() {
        let ids = Ids::find("Copy of stats_ui_output_agent_5_dispatch_12 (1).csv");
        assert_eq!(ids, Some(Ids { agent: 5, dispatch: 12 }));
    }
}
