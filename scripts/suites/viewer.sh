source "$(dirname "$0")/../common.sh"
# The same build as that of the Rust tests, so that nothing is compiled twice.
cargo test --workspace --locked --no-run --quiet
WAVELENS=$(realpath "${CARGO_TARGET_DIR:-target}/debug/wavelens") npm test --prefix crates/output/viewer
