#include "support/job.h"

#include <algorithm>
#include <utility>

namespace steady {

namespace {

constexpr std::chrono::milliseconds kPollInterval{100};

}  // namespace

Job::Context& Job::get_context() {
  static thread_local Context current;
  return current;
}

Job::Job(std::size_t threads, PollCallback poll)
    : thread_count_(std::max<std::size_t>(threads, 1)),
      poll_(std::move(poll)),
      outer_context_(std::exchange(get_context(), Context{this, true, false})),
      next_poll_(Clock::now() + kPollInterval) {}

Job::~Job() { get_context() = outer_context_; }

void check_interrupt() {
  const Job::Context context = Job::get_context();
  Job* const job = context.job;
  if (job == nullptr) return;
  if (job->cancelled_.load(std::memory_order_relaxed)) throw Cancelled{};
  if (!context.is_host || Job::Clock::now() < job->next_poll_) return;

  const Progress* const progress = job->progress_;
  if (progress == nullptr) {
    job->poll_(nullptr, 0);
  } else {
    const std::size_t done = progress->completed_steps_.load(std::memory_order_relaxed);
    job->poll_(progress->label_,
               std::min(1.0, static_cast<double>(done) /
                                 static_cast<double>(progress->total_steps_)));
  }
  job->next_poll_ = Job::Clock::now() + kPollInterval;
}

Progress::Progress(const char* label, std::size_t total)
    : label_(label), total_steps_(std::max<std::size_t>(total, 1)) {
  const Job::Context context = Job::get_context();
  if (context.is_host && !context.in_loop && context.job->progress_ == nullptr) {
    owner_job_ = context.job;
    owner_job_->progress_ = this;
  }
}

Progress::~Progress() {
  if (owner_job_ != nullptr) owner_job_->progress_ = nullptr;
}

}  // namespace steady
