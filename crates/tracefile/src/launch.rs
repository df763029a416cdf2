//! What `wavelens trace` tells the preloaded tracer. Not a stable interface.

/// The folder for every process's buffer file. When it is set, the tracer starts as it loads and
/// leaves the JSON to the command.
pub const FOLDER_VARIABLE: &str = "WAVELENS_TRACE_BUFFERS";
/// When recording begins, in nanoseconds of `CLOCK_BOOTTIME`.
pub const FROM_VARIABLE: &str = "WAVELENS_TRACE_FROM_NS";
/// When recording ends, in nanoseconds of `CLOCK_BOOTTIME`.
pub const UNTIL_VARIABLE: &str = "WAVELENS_TRACE_UNTIL_NS";
/// The extension of buffer files.
pub const BUFFER_EXTENSION: &str = "wlbuf";
