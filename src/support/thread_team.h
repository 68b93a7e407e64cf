// The only interface to the threading library.
#pragma once

#include <cstddef>
#include <functional>

namespace steady {

// False in a forked child, where the parent's thread pool exists only as stale state.
bool can_use_threads();

// Runs member(0) here and the other members on other threads, and waits for them all.
// A member may start late, even after member 0 has returned, and must not throw.
void run_team(std::size_t size, const std::function<void(std::size_t)>& member);

}  // namespace steady
