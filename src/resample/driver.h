// The resampling loop. Random draws are made on the host thread in replicate order, and
// the fits run on any thread, so the generator is used as in a serial loop at any thread
// count.
#pragma once

#include <cstddef>
#include <functional>

namespace steady::resample {

// Makes the draws of `replicate` and returns its task, which must not draw, and stores
// its result at index `replicate`.
using Draw = std::function<std::function<void()>(std::size_t replicate)>;

// Up to `lookahead` drawn replicates per thread are queued, and hold their memory.
void run_replicates(const char* label, std::size_t count, const Draw& draw,
                    std::size_t lookahead = 4);

// A Draw whose task returns true on success.
using DrawAttempt = std::function<std::function<bool()>(std::size_t attempt)>;

// Runs attempts until `success_target` succeed or `max_attempts` is reached, and returns
// the attempt count. It makes no draw that a serial loop would not make.
std::size_t run_until_success_count(const char* label, std::size_t success_target,
                                    std::size_t max_attempts, const DrawAttempt& draw);

}  // namespace steady::resample
