// The parallel loops. A nested loop runs serially, so a parallel method can also be one
// task of a resampling run. For bit-identical results at any thread count, partition the
// work by data size only, store one result per task, and reduce them in index order.
#pragma once

#include <cstddef>
#include <functional>

#include "support/job.h"
#include "support/matrix.h"

namespace steady {

// The thread count of a loop started here; an exclusive upper bound on `worker`.
std::size_t get_worker_count();

using Task = std::function<void(std::size_t index, std::size_t worker)>;

// Runs task(0), ..., task(count - 1), dispatched in that order, with an interrupt check
// before each. An exception cancels the other tasks and is rethrown here. With a `count`
// of 1, nested loops stay parallel.
void parallel_for(std::size_t count, const Task& task);

// parallel_for() over consecutive ranges of `grain` indices. The index of a range is
// range.begin / grain.
void parallel_ranges(std::size_t count, std::size_t grain,
                     const std::function<void(Range range, std::size_t worker)>& task);

// parallel_for() for tasks that need random draws. prepare(index) runs on the calling
// thread, in order, before task(index) and after task(index - window) has ended, so
// index % window indexes a buffer that both can use.
void parallel_pipeline(std::size_t count, std::size_t window,
                       const std::function<void(std::size_t index)>& prepare,
                       const Task& task);

// Blocks until `condition` holds. A task may wait only for tasks with a lower index,
// which have always started.
void wait_until(const std::function<bool()>& condition);

}  // namespace steady
