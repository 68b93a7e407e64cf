#pragma once

#include <string>

namespace steady {

// The bytes that this process can still allocate under the system, cgroup and process
// limits, or infinity if the system reports none. On Linux, /proc and /sys are read
// under `root`.
double get_available_memory(const std::string& root = "");

}  // namespace steady
