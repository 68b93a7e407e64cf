// Between the core's trees and R's.
#pragma once

#include "bindings/support.h"
#include "tree/dendrogram.h"

namespace steady::r {

// The `merge`, `height` and `order` of an hclust.
Rcpp::List to_r_tree(const Dendrogram& tree);

// What check_tree() returned.
Dendrogram parse_dendrogram(const Rcpp::List& tree);

}  // namespace steady::r
