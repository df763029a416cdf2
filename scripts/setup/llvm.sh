source "$(dirname "$0")/../common.sh"
# LLVM 22 builds and disassembles the test kernels. LLVM 15 is the one that aborts on gfx942.
apt_install clang-22 clang-tools-22 lld-22 llvm-22 libllvm15
