const _: u64 = wavelens_output::report::DEFAULT_MAX_INSTRUCTIONS;
const _: () = {
    fn shape<'a>(it: &wavelens_output::report::Options<'a>) {
        let wavelens_output::report::Options { baseline, source_root, max_instructions, .. } = it;
        let _: &Option<&'a wavelens_analysis::Capture> = baseline;
        let _: &Option<std::path::PathBuf> = source_root;
        let _: &u64 = max_instructions;
    }
    fn traits()
    where
        wavelens_output::report::Options<'static>: Send + Sync + Clone + std::fmt::Debug + Default,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_output::report::Written) {
        let wavelens_output::report::Written { waves_left_out, .. } = it;
        let _: &u64 = waves_left_out;
    }
    fn traits()
    where
        wavelens_output::report::Written:
            Send + Sync + Clone + Copy + std::fmt::Debug + Default + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn call_write(
        a0: &mut dyn std::io::Write,
        a1: &wavelens_analysis::Capture,
        a2: &wavelens_output::report::Options<'_>,
    ) -> std::io::Result<wavelens_output::report::Written> {
        wavelens_output::report::write(a0, a1, a2)
    }
};
const _: () = {
    fn shape<'a>(it: &wavelens_output::report::Site<'a>) {
        let wavelens_output::report::Site { .. } = it;
    }
    fn call_new<'a>(
        a0: &'a wavelens_analysis::Capture,
        a1: &'a wavelens_output::report::Options<'a>,
    ) -> wavelens_output::report::Site<'a> {
        wavelens_output::report::Site::new(a0, a1)
    }
    fn call_get<'a>(
        a0: &mut wavelens_output::report::Site<'a>,
        a1: &str,
    ) -> Option<(&'static str, Vec<u8>)> {
        wavelens_output::report::Site::get(a0, a1)
    }
    fn traits()
    where
        wavelens_output::report::Site<'static>: Send + Sync + std::fmt::Debug,
    {
    }
};
