source "$(dirname "$0")/../common.sh"
# What builds and watches the clients of the C library.
apt_install binutils cmake make pkg-config valgrind
