#pragma once

#include <cstddef>
#include <vector>

#include "tree/spanning_tree.h"

namespace steady {

// The single-linkage merges of a `dist` of `size` points, sorted by height, by Prim's
// algorithm. It is the fastest method while it visits the points nearly in index order,
// because it then reads `condensed` sequentially; these are also the inputs on which
// SLINK is slowest. For any other input it returns no edges, after a few rows.
std::vector<Edge> link_by_sequential_prim(const double* condensed, std::size_t size);

}  // namespace steady
