const _: () = {
    fn call_write(
        a0: &std::path::Path,
        a1: &[wavelens_analysis::Dispatch],
        a2: Option<&str>,
    ) -> std::io::Result<()> {
        wavelens_export::parquet::write(a0, a1, a2)
    }
};
const _: () = {
    fn call_write_hip_trace(
        a0: &mut dyn std::io::Write,
        a1: &std::path::Path,
    ) -> std::io::Result<Vec<String>> {
        wavelens_export::perfetto::write_hip_trace(a0, a1)
    }
};
const _: () = {
    fn call_write(
        a0: &mut dyn std::io::Write,
        a1: &[wavelens_analysis::Dispatch],
    ) -> std::io::Result<()> {
        wavelens_export::perfetto::write(a0, a1)
    }
};
const _: () = {
    fn call_write(a0: &std::path::Path, a1: &[wavelens_analysis::Dispatch]) -> std::io::Result<()> {
        wavelens_export::rcv::write(a0, a1)
    }
};
const _: u32 = wavelens_export::FORMAT_VERSION;
