source "$(dirname "$0")/../common.sh"
cargo test --workspace --locked
