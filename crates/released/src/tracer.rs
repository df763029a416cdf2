const _: () = {
    fn call_flush() -> std::result::Result<Option<std::path::PathBuf>, wavelens_tracefile::Error> {
        wavelens_tracer::flush()
    }
};
const _: () = {
    fn call_start() -> std::result::Result<(), wavelens_tracefile::Error> {
        wavelens_tracer::start()
    }
};
const _: () = {
    fn call_stop() -> std::result::Result<Option<std::path::PathBuf>, wavelens_tracefile::Error> {
        wavelens_tracer::stop()
    }
};
use wavelens_tracer::Error as _;
