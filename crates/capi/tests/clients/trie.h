// What AMD's lifetime scenario needs of that library's internals, over our classifier.
#pragma once

#include <rocprof_trace_decoder/rocprof_trace_decoder.h>

enum class InstCategory { IMMED = ROCPROFILER_THREAD_TRACE_DECODER_INST_IMMED };

struct Trie {
  static InstCategory inst_type(const char *text, int gfxip) {
    return static_cast<InstCategory>(rocprof_trace_decoder_instruction_category(text, gfxip));
  }
};
