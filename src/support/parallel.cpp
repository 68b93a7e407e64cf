#include "support/parallel.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "support/thread_team.h"

namespace steady {

// Spins while the wait may be short, then sleeps so as not to hold a core.
void wait_until(const std::function<bool()>& condition) {
  constexpr int kSpins = 2000;
  for (int spin_count = 0; !condition(); spin_count = std::min(spin_count + 1, kSpins)) {
    check_interrupt();
    if (spin_count < kSpins) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
  }
}

namespace {

class ParallelLoop {
 public:
  ParallelLoop(std::size_t count, std::size_t window,
               const std::function<void(std::size_t)>& prepare, const Task& task)
      : count_(count),
        prepare_(prepare),
        task_(task),
        job_(*Job::get_context().job),
        prepared_(prepare ? 0 : count),
        slot_busy_(prepare ? window : 0) {}

  void run_worker(std::size_t worker) noexcept {
    const Job::Context outer =
        std::exchange(Job::get_context(), Job::Context{&job_, worker == 0, true});
    try {
      if (worker == 0) {
        run_host_worker();
      } else {
        run_pool_worker(worker);
      }
    } catch (...) {
      const std::lock_guard<std::mutex> lock(failure_mutex_);
      if (!failure_) failure_ = std::current_exception();
      job_.cancel();
    }
    Job::get_context() = outer;
  }

  void rethrow_failure() const {
    if (!failure_) return;
    job_.resume();
    std::rethrow_exception(failure_);
  }

 private:
  bool can_prepare() const {
    return prepared_ < count_ && !slot_busy_[prepared_ % slot_busy_.size()];
  }

  void run_next_task(std::size_t worker) {
    std::size_t index = next_;
    if (index >= prepared_ || !next_.compare_exchange_weak(index, index + 1)) return;
    task_(index, worker);
    if (prepare_) slot_busy_[index % slot_busy_.size()] = false;
    ++finished_;
  }

  // The host waits here, not in the thread library, so that it can poll for interrupts.
  void run_host_worker() {
    while (finished_ < count_) {
      check_interrupt();
      if (can_prepare()) {
        prepare_(prepared_);
        slot_busy_[prepared_ % slot_busy_.size()] = true;
        ++prepared_;
        continue;
      }
      run_next_task(0);
      wait_until(
          [this] { return next_ < prepared_ || can_prepare() || finished_ == count_; });
    }
  }

  void run_pool_worker(std::size_t worker) {
    while (next_ < count_) {
      check_interrupt();
      run_next_task(worker);
      wait_until([this] { return next_ < prepared_ || next_ == count_; });
    }
  }

  const std::size_t count_;
  const std::function<void(std::size_t)>& prepare_;
  const Task& task_;
  Job& job_;
  std::atomic<std::size_t> prepared_;
  std::atomic<std::size_t> next_{0};
  std::atomic<std::size_t> finished_{0};
  std::vector<std::atomic<bool>> slot_busy_;
  std::mutex failure_mutex_;
  std::exception_ptr failure_;
};

}  // namespace

std::size_t get_worker_count() {
  const Job::Context context = Job::get_context();
  const bool serial = context.job == nullptr || context.in_loop || !can_use_threads();
  return serial ? 1 : context.job->get_thread_count();
}

void parallel_pipeline(std::size_t count, std::size_t window,
                       const std::function<void(std::size_t)>& prepare,
                       const Task& task) {
  const std::size_t workers = count > 1 ? std::min(count, get_worker_count()) : 1;
  if (workers == 1) {
    for (std::size_t index = 0; index < count; ++index) {
      check_interrupt();
      if (prepare) prepare(index);
      task(index, 0);
    }
    return;
  }
  ParallelLoop loop(count, window, prepare, task);
  run_team(workers, [&loop](std::size_t worker) { loop.run_worker(worker); });
  loop.rethrow_failure();
}

void parallel_for(std::size_t count, const Task& task) {
  parallel_pipeline(count, count, nullptr, task);
}

void parallel_ranges(std::size_t count, std::size_t grain,
                     const std::function<void(Range, std::size_t)>& task) {
  parallel_for(divide_up(count, grain), [&](std::size_t index, std::size_t worker) {
    task({index * grain, std::min(count, (index + 1) * grain)}, worker);
  });
}

}  // namespace steady
