#include "support/thread_team.h"

#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <future>
#include <system_error>
#include <vector>

// RcppParallel has TBB on these systems. ThreadSanitizer cannot see the synchronisation
// inside that library, so its builds use standard threads.
#if !defined(__SANITIZE_THREAD__) && \
    (defined(__APPLE__) || defined(__gnu_linux__) || defined(RCPP_PARALLEL_USE_TBB))
#define STEADY_TBB
#include <tbb/task_arena.h>
#include <tbb/task_group.h>
#endif

namespace steady {

namespace {

using Member = std::function<void(std::size_t)>;

const pid_t kLoadingProcess = getpid();

void run_on_standard_threads(std::size_t size, const Member& member) {
  std::vector<std::future<void>> futures;
  futures.reserve(size);
  try {
    for (std::size_t worker = 1; worker < size; ++worker) {
      futures.push_back(std::async(std::launch::async, member, worker));
    }
  } catch (const std::system_error&) {
    // At the system's thread limit, the members that have started do all the work.
  }
  member(0);
}

#ifdef STEADY_TBB

// RcppParallel's own switch, read on each call as it is there.
bool is_tbb_enabled() {
  const char* const backend = std::getenv("RCPP_PARALLEL_BACKEND");
  return backend == nullptr || std::strcmp(backend, "tinythread") != 0;
}

void run_on_tbb(std::size_t size, const Member& member) {
  // Never destroyed: at exit TBB may already be unloaded, and a forked child must not
  // access it at all.
  static tbb::task_arena* const arena = new tbb::task_arena();
  arena->execute([&] {
    tbb::task_group group;
    for (std::size_t worker = 1; worker < size; ++worker) {
      group.run([&member, worker] { member(worker); });
    }
    member(0);
    group.wait();
  });
}

#endif

}  // namespace

bool can_use_threads() { return getpid() == kLoadingProcess; }

void run_team(std::size_t size, const Member& member) {
#ifdef STEADY_TBB
  if (is_tbb_enabled()) return run_on_tbb(size, member);
#endif
  run_on_standard_threads(size, member);
}

}  // namespace steady
