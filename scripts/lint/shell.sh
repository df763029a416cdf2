source "$(dirname "$0")/../common.sh"
apt_install shellcheck
find .ci scripts -type f \( -name '*.sh' -o ! -name '*.*' \) -print0 |
  xargs -0 shellcheck --shell=bash --exclude=SC1091
