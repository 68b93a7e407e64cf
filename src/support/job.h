// One call from the host into the core: its threads, its cancellation and its progress.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>

namespace steady {

// Thrown by check_interrupt() once another thread of the job has failed or been
// interrupted. It is not a std::exception, so handlers for a failed fit do not catch it.
struct Cancelled {};

class Progress;

class Job {
 public:
  // Called a few times a second on the thread that created the job; throws to cancel it.
  // `label` is null while no Progress is active.
  using PollCallback = std::function<void(const char* label, double fraction_done)>;

  Job(std::size_t threads, PollCallback poll);
  ~Job();
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  std::size_t get_thread_count() const { return thread_count_; }
  void cancel() { cancelled_.store(true, std::memory_order_relaxed); }
  // Clears the cancellation flag. Call it only after all other threads have stopped.
  void resume() { cancelled_.store(false, std::memory_order_relaxed); }

  // The thread-local state of the calling thread.
  struct Context {
    Job* job = nullptr;
    bool is_host = false;
    bool in_loop = false;
  };
  static Context& get_context();

 private:
  friend class Progress;
  friend void check_interrupt();
  using Clock = std::chrono::steady_clock;

  std::size_t thread_count_;
  PollCallback poll_;
  Context outer_context_;
  Clock::time_point next_poll_;
  std::atomic<bool> cancelled_{false};
  const Progress* progress_ = nullptr;
};

// Throws if the job was interrupted or cancelled. Call it from any thread, at least once
// per 0.1 s of work; it costs about one clock read.
void check_interrupt();

// Reports the progress of a stage. Only the outermost instance is displayed, so a method
// may declare one and still run inside a resampling loop. advance() is thread-safe.
class Progress {
 public:
  Progress(const char* label, std::size_t total);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void advance(std::size_t steps = 1) {
    completed_steps_.fetch_add(steps, std::memory_order_relaxed);
  }

 private:
  friend void check_interrupt();

  const char* label_;
  std::size_t total_steps_;
  std::atomic<std::size_t> completed_steps_{0};
  Job* owner_job_ = nullptr;
};

}  // namespace steady
