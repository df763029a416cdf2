const _: () = {
    fn call_run(a0: impl IntoIterator<Item = impl Into<std::ffi::OsString> + Clone>) -> u8 {
        wavelens::run(a0)
    }
};
