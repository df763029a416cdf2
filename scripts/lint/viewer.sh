# Formatting, types, lints, and that the committed bundle matches its source.
source "$(dirname "$0")/../common.sh"
npm run lint --prefix crates/output/viewer
