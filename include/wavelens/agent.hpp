// The latency agent of Wavelens for C++17, under the names of rocRoller's profiler:
//
//   namespace rocRoller { namespace profiler = wavelens::profiler; }
//
// Including this header starts the agent before main. Define WAVELENS_AGENT_MANUAL_START to call
// wavelens_agent_start() yourself, or to export rocprofiler_configure. SPDX-License-Identifier: MIT
#ifndef WAVELENS_AGENT_HPP
#define WAVELENS_AGENT_HPP

#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include "agent.h"

namespace wavelens::profiler {

#ifndef WAVELENS_AGENT_MANUAL_START
// Null, or why the agent is disabled.
inline const char* const disabledReason = wavelens_agent_start();
#endif

// What one instruction cost, in cycles over all traced waves.
struct InstructionProfile {
  // Its durations, stalls included.
  std::uint64_t totalLatency{0};
  // The distances from the start of the instruction before it to its own start.
  std::uint64_t totalLatencyWithPrecedingNone{0};
  std::uint64_t hitcount{0};
  std::string instruction;

  std::uint64_t meanLatency() const { return hitcount ? totalLatency / hitcount : 0; }

  std::uint64_t meanLatencyWithPrecedingNone() const {
    return hitcount ? totalLatencyWithPrecedingNone / hitcount : 0;
  }

  std::string toString() const {
    using std::to_string;
    return "'" + instruction + "', totalLatency: " + to_string(totalLatency) +
           ", totalLatencyWithPrecedingNone: " + to_string(totalLatencyWithPrecedingNone) +
           ", hitcount: " + to_string(hitcount) + ", meanLatency: " + to_string(meanLatency()) +
           ", meanLatencyWithPrecedingNone: " + to_string(meanLatencyWithPrecedingNone());
  }
};

// Each profile on a line, and an empty line after them.
inline std::string toString(std::vector<InstructionProfile> const& profiles) {
  std::string text;
  for (auto const& profile : profiles) text += profile.toString() + '\n';
  return text + '\n';
}

// A place in the program, laid out like the SDK's pc.
struct Pc {
  std::uint64_t address;
  std::uint64_t code_object_id;

  bool operator<(Pc const& other) const {
    return std::tie(code_object_id, address) < std::tie(other.code_object_id, other.address);
  }
};

using InstructionLatencyMap = std::map<Pc, InstructionProfile>;

// Calls `dispatch` until the first kernel that it launches gives a good trace, and returns a profile
// for each instruction that ran, in order of address. A disabled agent calls it once and returns none.
// Throws what `dispatch` throws, or a std::runtime_error that says what was missing.
inline std::vector<InstructionProfile> loopUntilDispatchData(std::function<void()> dispatch) {
  struct Call {
    std::function<void()>& dispatch;
    std::exception_ptr thrown;
  } call{dispatch, nullptr};
  auto run = [](void* userdata) noexcept {
    auto& self = *static_cast<Call*>(userdata);
    try {
      self.dispatch();
      return 0;
    } catch (...) {
      self.thrown = std::current_exception();
      return 1;
    }
  };
  std::unique_ptr<wavelens_agent_result, decltype(&wavelens_agent_result_free)> result(
      wavelens_agent_profile(run, &call), wavelens_agent_result_free);
  if (call.thrown) std::rethrow_exception(call.thrown);
  if (const char* error = wavelens_agent_result_error(result.get())) throw std::runtime_error(error);

  std::vector<InstructionProfile> profiles;
  while (auto* next = wavelens_agent_result_at(result.get(), profiles.size()))
    profiles.push_back({next->total_latency, next->total_latency_with_preceding_none, next->hitcount, next->instruction});
  return profiles;
}

// Recovers from any state.
inline void reset() { wavelens_agent_reset(); }

}  // namespace wavelens::profiler

#endif
