# Wavelens: the CMake package of librocprof-trace-decoder.
include("${CMAKE_CURRENT_LIST_DIR}/rocprof-trace-decoder-targets.cmake")
