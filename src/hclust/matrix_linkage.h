#pragma once

#include <vector>

#include "distance/distances.h"
#include "simd/linkage_kernels.h"
#include "tree/dendrogram.h"

namespace steady {

// stats::hclust()'s merges in its order, ties included, from a working copy of all the
// distances or of their squares.
std::vector<Edge> link_by_matrix(const Distances& distances, simd::Recurrence recurrence,
                                 bool squared);

// Reports that no remaining merge has a finite height.
[[noreturn]] void throw_infinite_height();

}  // namespace steady
