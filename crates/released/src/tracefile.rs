const _: () = {
    fn shape(it: &wavelens_tracefile::Error) {
        match it {
            wavelens_tracefile::Error::Read { path, cause } => {
                let _: &std::path::PathBuf = path;
                let _: &std::io::Error = cause;
            }
            wavelens_tracefile::Error::Write { path, cause } => {
                let _: &std::path::PathBuf = path;
                let _: &std::io::Error = cause;
            }
            wavelens_tracefile::Error::Invalid { path, problem } => {
                let _: &std::path::PathBuf = path;
                let _: &String = problem;
            }
            wavelens_tracefile::Error::Visitor { 0: f0 } => {
                let _: &std::io::Error = f0;
            }
            _ => {}
        }
    }
    fn traits()
    where
        wavelens_tracefile::Error:
            Send + Sync + std::fmt::Debug + std::error::Error + std::fmt::Display,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_tracefile::Saved) {
        let wavelens_tracefile::Saved { processes, calls, markers, live, .. } = it;
        let _: &Vec<wavelens_tracefile::Process> = processes;
        let _: &u64 = calls;
        let _: &u64 = markers;
        let _: &bool = live;
    }
    fn traits()
    where
        wavelens_tracefile::Saved: Send + Sync + std::fmt::Debug + Default,
    {
    }
};
const _: () = {
    fn call_read_json(
        a0: &std::path::Path,
        a1: impl FnMut(
            &wavelens_tracefile::Process,
            &wavelens_tracefile::Record<'_>,
        ) -> std::io::Result<()>,
    ) -> std::result::Result<Vec<wavelens_tracefile::Process>, wavelens_tracefile::Error> {
        wavelens_tracefile::read_json(a0, a1)
    }
};
const _: () = {
    fn call_save_json(
        a0: &[impl AsRef<std::path::Path>],
        a1: &std::path::Path,
    ) -> std::result::Result<wavelens_tracefile::Saved, wavelens_tracefile::Error> {
        wavelens_tracefile::save_json(a0, a1)
    }
};
const _: () = {
    fn call_write_json(
        a0: &[impl AsRef<std::path::Path>],
        a1: &mut dyn std::io::Write,
    ) -> std::result::Result<wavelens_tracefile::Saved, wavelens_tracefile::Error> {
        wavelens_tracefile::write_json(a0, a1)
    }
};
const _: () = {
    fn shape(it: &wavelens_tracefile::Argument) {
        let wavelens_tracefile::Argument { c_type, name, value, .. } = it;
        let _: &String = c_type;
        let _: &String = name;
        let _: &String = value;
    }
    fn traits()
    where
        wavelens_tracefile::Argument: Send
            + Sync
            + Clone
            + std::fmt::Debug
            + PartialEq
            + Eq
            + serde::Serialize
            + serde::Deserialize<'static>,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_tracefile::Kind) {
        match it {
            wavelens_tracefile::Kind::HipCall {} => {}
            wavelens_tracefile::Kind::ThreadRange {} => {}
            wavelens_tracefile::Kind::ProcessRange {} => {}
            wavelens_tracefile::Kind::Mark {} => {}
            wavelens_tracefile::Kind::Control {} => {}
            _ => {}
        }
    }
    fn traits()
    where
        wavelens_tracefile::Kind: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_tracefile::Process) {
        let wavelens_tracefile::Process {
            pid,
            command,
            start_ns,
            end_ns,
            thread_names,
            warnings,
            ..
        } = it;
        let _: &u32 = pid;
        let _: &Vec<String> = command;
        let _: &u64 = start_ns;
        let _: &u64 = end_ns;
        let _: &std::collections::BTreeMap<u64, String> = thread_names;
        let _: &Vec<String> = warnings;
    }
    fn traits()
    where
        wavelens_tracefile::Process:
            Send + Sync + Clone + std::fmt::Debug + Default + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape<'a>(it: &wavelens_tracefile::Record<'a>) {
        let wavelens_tracefile::Record {
            kind,
            name,
            text,
            thread_id,
            start_ns,
            end_ns,
            correlation_id,
            ancestor,
            arguments,
            unfinished,
            ..
        } = it;
        let _: &wavelens_tracefile::Kind = kind;
        let _: &&'a str = name;
        let _: &Option<&'a str> = text;
        let _: &u64 = thread_id;
        let _: &u64 = start_ns;
        let _: &u64 = end_ns;
        let _: &u64 = correlation_id;
        let _: &Option<u64> = ancestor;
        let _: &&'a [wavelens_tracefile::Argument] = arguments;
        let _: &bool = unfinished;
    }
    fn call_label<'a>(a0: &wavelens_tracefile::Record<'a>) -> &'a str {
        wavelens_tracefile::Record::label(a0)
    }
    fn traits()
    where
        wavelens_tracefile::Record<'static>: Send + Sync + Clone + Copy + std::fmt::Debug,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_tracefile::Recording) {
        let wavelens_tracefile::Recording { .. } = it;
    }
    fn call_open(
        a0: &std::path::Path,
    ) -> std::result::Result<wavelens_tracefile::Recording, wavelens_tracefile::Error> {
        wavelens_tracefile::Recording::open(a0)
    }
    fn call_from_bytes(
        a0: Vec<u8>,
    ) -> std::result::Result<wavelens_tracefile::Recording, wavelens_tracefile::Error> {
        wavelens_tracefile::Recording::from_bytes(a0)
    }
    fn call_records(
        a0: &mut wavelens_tracefile::Recording,
        a1: impl FnMut(&wavelens_tracefile::Record<'_>) -> std::io::Result<()>,
    ) -> std::result::Result<wavelens_tracefile::Process, wavelens_tracefile::Error> {
        wavelens_tracefile::Recording::records(a0, a1)
    }
};
