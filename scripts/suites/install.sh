# Installs Wavelens in each documented way, outside the checkout, and tests what that gives.
source "$(dirname "$0")/../common.sh"
checkout=$PWD
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$checkout/target}
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT

capture=$checkout/../shared/corpus/gfx942-loads
[[ -d $capture ]] || { echo "No $capture: using an example" >&2; capture=$checkout/examples/gemm-naive; }

# The command under a prefix must decode the raw trace to the capture's own stats file.
check_stats() {
  "$outside/$1/bin/wavelens" stats "$capture" --format csv | cmp - "$capture"/stats_*.csv
  "$outside/$1/bin/wavelens" stats "$capture" --format json | grep '"origin": "att"' >/dev/null
  echo "$1: stats is right"
}

check_wheel() {
  "$checkout/scripts/build-wheel"
  python3 -m venv wheel
  wheel/bin/pip install --quiet --no-index "$CARGO_TARGET_DIR"/wheels/wavelens-*.whl
  check_stats wheel
  # The tools' environment has the readers, and sees the installed package through its path.
  PYTHONPATH=$(echo "$outside"/wheel/lib/python*/site-packages)
  export PYTHONPATH
  "$WAVELENS_TOOLS/venv/bin/python" -m mypy.stubtest --ignore-missing-stub --mypy-config-file \
    "$checkout/crates/python/pyproject.toml" wavelens._native
  "$WAVELENS_TOOLS/venv/bin/pytest" --quiet -p no:cacheprovider "$checkout/crates/python/tests"
}

# Both cargo builds use the profile of the tests, so that other crates are compiled only once.
check_git() {
  cargo install --quiet --debug --locked --root git --git "file://$checkout" \
    --rev "$(git -C "$checkout" rev-parse HEAD)" wavelens
  check_stats git
}

check_crates() {
  local crate folder name
  rm -f "$CARGO_TARGET_DIR"/package/*.crate
  cargo package --quiet --manifest-path "$checkout/Cargo.toml" --allow-dirty --no-verify \
    --exclude-lockfile --workspace --exclude=wavelens-{bench,python,released,testkit}
  for crate in "$CARGO_TARGET_DIR"/package/*.crate; do
    folder=$(basename "$crate" .crate)
    tar -xmf "$crate" && mv "$folder" "${folder%-*}"
  done
  mkdir crates && mv wavelens* crates
  {
    printf '[workspace]\nresolver = "3"\nmembers = ["crates/*"]\n[patch.crates-io]\n'
    for name in crates/wavelens-*; do echo "${name#*/} = { path = \"$name\" }"; done
    sed -n '/^\[profile/,$p' "$checkout/Cargo.toml"
  } >Cargo.toml
  cp "$checkout/Cargo.lock" .
  # A build of these would replace the checkout's shared libraries, whose names carry no hash.
  cargo check --quiet -p wavelens-capi -p wavelens-tracer
  cargo install --quiet --debug --locked --root crates --path crates/wavelens
  check_stats crates
}

cd "$outside" || exit
for way in ${WAVELENS_INSTALL_WAYS:-wheel git crates}; do
  "check_$way"
done
