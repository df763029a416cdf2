source "$(dirname "$0")/../common.sh"
apt_install g++ xz-utils
