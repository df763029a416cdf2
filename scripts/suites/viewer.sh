source "$(dirname "$0")/../common.sh"
# The same build as that of the Rust tests, so that nothing is compiled twice.
cargo test --workspace --locked --no-run --quiet
WAVELENS=$(realpath "${CARGO_TARGET_DIR:-target}/debug/wavelens")
export WAVELENS
npm test --prefix crates/output/viewer
# The corpus checks figures, which do not depend on the browser.
WAVELENS_BROWSER=firefox npm run test:pages --prefix crates/output/viewer
