# Sourced by the other scripts: moves to the root of the checkout and defines installers.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
export WAVELENS_TOOLS=${WAVELENS_TOOLS:-$HOME/.cache/wavelens-tools}
mkdir -p "$WAVELENS_TOOLS"

# Installs those of the named Debian packages that are missing.
apt_install() {
  local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
  if ! command -v apt-get >/dev/null; then
    echo "No apt-get here. Tests that need these will skip unless you install them: $*" >&2
    return
  fi
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get -o DPkg::Lock::Timeout=600 update -qq
  "${as_root[@]}" apt-get -o DPkg::Lock::Timeout=600 install -qq -y --no-install-recommends "${missing[@]}"
}

# Installs Python packages into the tools' virtual environment.
pip_install() {
  [[ -x $WAVELENS_TOOLS/venv/bin/pip ]] || python3 -m venv "$WAVELENS_TOOLS/venv"
  "$WAVELENS_TOOLS/venv/bin/pip" install --quiet --disable-pip-version-check "$@"
}

# Runs every script of a folder under scripts/.
run_all() {
  local script
  for script in scripts/"$1"/*.sh; do
    echo "== $script"
    bash "$script"
  done
}
