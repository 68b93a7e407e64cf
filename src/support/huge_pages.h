#pragma once

#include <cstddef>

namespace steady {

// Requests transparent huge pages, because page faults dominate the cost of filling a
// large array.
void prefer_huge_pages(void* start, std::size_t bytes);

}  // namespace steady
