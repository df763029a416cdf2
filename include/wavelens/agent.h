/* The latency agent of Wavelens: profiles a kernel from inside its program. Link with
 * -lwavelens_agent. C++ programs use <wavelens/agent.hpp>. SPDX-License-Identifier: MIT */
#ifndef WAVELENS_AGENT_H
#define WAVELENS_AGENT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What one instruction cost, in cycles over all traced waves. */
typedef struct wavelens_agent_instruction {
  uint64_t code_object_id;
  uint64_t address;
  uint64_t hitcount;
  uint64_t total_latency;
  /* The distances from the start of the instruction before it to its own start. */
  uint64_t total_latency_with_preceding_none;
  const char* instruction;
} wavelens_agent_instruction;

typedef struct wavelens_agent_result wavelens_agent_result;

/* Registers with rocprofiler-sdk. The first call must come before the program's first HIP call.
 * Returns NULL if the agent works, and otherwise a static text that says why it does not. */
const char* wavelens_agent_start(void);

/* The other way in: export a rocprofiler_configure that returns this function's result. */
void* wavelens_agent_configure(uint32_t version, const char* version_text, uint32_t priority, void* client_id);

/* Calls `dispatch` until the first kernel that it launches gives a good trace. `dispatch` returns 0,
 * or anything else to give up. A disabled agent calls it once and gives an empty result.
 * Never returns NULL. */
wavelens_agent_result* wavelens_agent_profile(int (*dispatch)(void* userdata), void* userdata);

/* NULL, or why there is no profile. It lasts as long as the result. */
const char* wavelens_agent_result_error(const wavelens_agent_result* result);

/* The instructions in order of address, and NULL after the last. They last as long as the result. */
const wavelens_agent_instruction* wavelens_agent_result_at(const wavelens_agent_result* result, size_t index);

void wavelens_agent_result_free(wavelens_agent_result* result);

/* Abandons the attempt under way, in any thread, and reads the environment again. */
void wavelens_agent_reset(void);

#ifdef __cplusplus
}
#endif

#endif
