#pragma once

#include "bindings/support.h"
#include "graph/neighbours.h"

namespace steady::r {

// What cpp_find_neighbours() returned. Throws if its parts disagree.
graph::Neighbours from_r_neighbours(const Rcpp::List& neighbours);

// 1-based, with NA for NeighbourTable::kEmptySlot.
Rcpp::IntegerVector to_r_node_labels(const graph::NodeLabels& labels);

}  // namespace steady::r
