# The real ROCm libraries that the tracer's tests load. None of them needs a GPU.
source "$(dirname "$0")/../common.sh"

install_hip() {
  local prefix=$WAVELENS_TOOLS/hip-6.3.3
  [[ ! -e $prefix/complete ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "No micromamba here, so the tests against the real HIP 6.3.3 will skip." >&2
    return
  fi
  rm -rf "$prefix"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
    hip-runtime-amd=6.3.3
  touch "$prefix/complete"
}

# Debian 13 has libroctx64, and HIP headers to compile against. They are unpacked, not installed,
# from the mirror that this system already uses, so that they serve on Debian 12 too.
unpack_debian_13() {
  local prefix=$WAVELENS_TOOLS/rocm-debian mirror='' work package
  [[ ! -d $prefix ]] || return 0
  if command -v apt-get >/dev/null; then
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep '/debian/$' | sed -n 1p) || true
  fi
  if [[ -z $mirror ]]; then
    echo "No Debian mirror here, so the tests that need libroctx64 or HIP's headers will skip." >&2
    return
  fi
  work=$(mktemp -d "$prefix.XXXXXX")
  mkdir -p "$work"/{lists/partial,cache,none}
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >"$work/sources.list"
  local apt=(apt-get -qq -o "Dir::Etc::sourcelist=$work/sources.list" -o "Dir::Etc::sourceparts=$work/none"
    -o "Dir::State::lists=$work/lists" -o "Dir::Cache=$work/cache" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update
  (cd "$work" && "${apt[@]}" download libroctx64-4/trixie libamdhip64-dev/trixie)
  for package in "$work"/*.deb; do dpkg -x "$package" "$work/root"; done
  mv "$work/root" "$prefix"
  rm -rf "$work"
}

install_hip
unpack_debian_13
