// Clusters of any shape, as the basins of the significant modes of a nearest-neighbour
// density estimate (Chazal et al. 2013, "Persistence-based clustering in Riemannian
// manifolds").
#pragma once

#include <cstddef>

#include "graph/neighbours.h"
#include "selection/family.h"

namespace steady::selection {

// A basin of fewer than `min_size` nodes joins the nearest adjacent basin.
RowLabels find_density_modes(const graph::Neighbours& neighbours, std::size_t min_size);

}  // namespace steady::selection
