//! The `wavelens` command.

fn main() -> std::process::ExitCode {
    wavelens::run(std::env::args_os()).into()
}
