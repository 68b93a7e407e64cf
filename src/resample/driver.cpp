#include "resample/driver.h"

#include <algorithm>
#include <atomic>
#include <utility>
#include <vector>

#include "support/job.h"
#include "support/parallel.h"

namespace steady::resample {

void run_replicates(const char* label, std::size_t count, const Draw& draw,
                    std::size_t lookahead) {
  std::vector<std::function<void()>> queued_tasks(lookahead * get_worker_count());
  Progress progress(label, count);
  parallel_pipeline(
      count, queued_tasks.size(),
      [&](std::size_t replicate) {
        queued_tasks[replicate % queued_tasks.size()] = draw(replicate);
      },
      [&](std::size_t replicate, std::size_t) {
        std::exchange(queued_tasks[replicate % queued_tasks.size()], nullptr)();
        progress.advance();
      });
}

std::size_t run_until_success_count(const char* label, std::size_t success_target,
                                    std::size_t max_attempts, const DrawAttempt& draw) {
  Progress progress(label, success_target);
  std::atomic<std::size_t> successes{0};
  std::size_t attempts = 0;
  // Every attempt of a round is needed even if all of them succeed.
  while (successes < success_target && attempts < max_attempts) {
    const std::size_t round =
        std::min(success_target - successes, max_attempts - attempts);
    run_replicates(label, round, [&](std::size_t index) {
      return [&, task = draw(attempts + index)] {
        if (!task()) return;
        ++successes;
        progress.advance();
      };
    });
    attempts += round;
  }
  return attempts;
}

}  // namespace steady::resample
