#include "support/available_memory.h"

#include <algorithm>
#include <fstream>
#include <sstream>

#include "support/constants.h"

#if defined(__linux__)
#include <sys/resource.h>
#elif defined(_WIN32)
#ifndef NOMINMAX  // MinGW's C++ library defines it.
#define NOMINMAX
#endif
#include <windows.h>
#elif defined(__APPLE__)
#include <mach/mach.h>
#else
#include <unistd.h>
#endif

namespace steady {

#if defined(__linux__)

namespace {

constexpr double kKibibyte = 1024;

// The number after `key` at the start of a line of `path`, or `fallback`.
double read_field(const std::string& path, const std::string& key, double fallback) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.compare(0, key.size(), key) != 0) continue;
    std::istringstream remainder(line.substr(key.size()));
    double value = 0;
    return remainder >> value ? value : fallback;
  }
  return fallback;
}

struct CgroupLayout {
  const char* controller;
  const char* mount_point;
  const char* limit_file;
  const char* usage_file;
  // The keys in memory.stat of the page cache, which counts as usage but which the kernel
  // reclaims before it enforces the limit. A file that was read twice is on the active
  // list. Shared memory and tmpfs cannot be reclaimed, and are on neither list.
  const char* page_cache_keys[2];
};

// A limit may be set on any ancestor of the process's own group, as Slurm does.
double get_cgroup_available_bytes(const std::string& root, const CgroupLayout& layout,
                                  std::string group) {
  double available_bytes = kInfinity;
  for (;; group.erase(group.rfind('/'))) {
    const std::string directory = (root + layout.mount_point).append(group).append("/");
    double used_bytes = read_field(directory + layout.usage_file, "", 0);
    for (const char* const key : layout.page_cache_keys) {
      used_bytes -= read_field(directory + "memory.stat", key, 0);
    }
    const double limit = read_field(directory + layout.limit_file, "", kInfinity);
    available_bytes = std::min(available_bytes, limit - std::max(used_bytes, 0.0));
    if (group.find('/') == std::string::npos) return available_bytes;
  }
}

double get_container_available_bytes(const std::string& root) {
  constexpr CgroupLayout kLayouts[] = {{"::",
                                        "/sys/fs/cgroup",
                                        "memory.max",
                                        "memory.current",
                                        {"inactive_file ", "active_file "}},
                                       {":memory:",
                                        "/sys/fs/cgroup/memory",
                                        "memory.limit_in_bytes",
                                        "memory.usage_in_bytes",
                                        {"total_inactive_file ", "total_active_file "}}};
  double available_bytes = kInfinity;
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    for (const CgroupLayout& layout : kLayouts) {
      const std::string marker = layout.controller;
      const std::size_t offset = line.find(marker);
      if (offset == std::string::npos) continue;
      const std::string group = line.substr(offset + marker.size());
      available_bytes =
          std::min(available_bytes, get_cgroup_available_bytes(root, layout, group));
    }
  }
  return available_bytes;
}

double get_address_space_available_bytes() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
    return kInfinity;
  }
  return static_cast<double>(limit.rlim_cur) -
         kKibibyte * read_field("/proc/self/status", "VmSize:", 0);
}

}  // namespace

double get_available_memory(const std::string& root) {
  const double system_bytes =
      kKibibyte * read_field(root + "/proc/meminfo", "MemAvailable:", kInfinity);
  return std::max(0.0, std::min({system_bytes, get_container_available_bytes(root),
                                 get_address_space_available_bytes()}));
}

#elif defined(_WIN32)

double get_available_memory(const std::string& /*root*/) {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof(status);
  if (!GlobalMemoryStatusEx(&status)) return kInfinity;
  return static_cast<double>(status.ullAvailPageFile);
}

#elif defined(__APPLE__)

// Free, file-backed and purgeable pages. Speculative pages are both free and file-backed.
double get_available_memory(const std::string& /*root*/) {
  vm_statistics64_data_t statistics{};
  mach_msg_type_number_t field_count = HOST_VM_INFO64_COUNT;
  vm_size_t page_size = 0;
  const mach_port_t host = mach_host_self();
  const bool is_known = host_page_size(host, &page_size) == KERN_SUCCESS &&
                        host_statistics64(host, HOST_VM_INFO64,
                                          reinterpret_cast<host_info64_t>(&statistics),
                                          &field_count) == KERN_SUCCESS;
  mach_port_deallocate(mach_task_self(), host);
  if (!is_known) return kInfinity;
  const double page_count = static_cast<double>(statistics.free_count) -
                            statistics.speculative_count +
                            statistics.external_page_count + statistics.purgeable_count;
  return page_count * static_cast<double>(page_size);
}

#else

// POSIX reports only the installed memory, which is an upper bound.
double get_available_memory(const std::string& /*root*/) {
  const long page_count = sysconf(_SC_PHYS_PAGES);
  return page_count > 0 ? static_cast<double>(page_count) * sysconf(_SC_PAGESIZE)
                        : kInfinity;
}

#endif

}  // namespace steady
