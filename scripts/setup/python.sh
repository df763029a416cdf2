source "$(dirname "$0")/../common.sh"
apt_install binutils
pip_install --requirement crates/python/requirements-test.txt
