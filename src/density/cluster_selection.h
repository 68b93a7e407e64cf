// The flat clustering with the greatest total stability in a condensed tree.
#pragma once

#include <vector>

#include "density/condensed_tree.h"

namespace steady {

struct ExtractionOptions {
  // A split at a radius below this is ignored (Malzer and Baum 2020). At least 0.
  double epsilon = 0;
  bool allow_single_cluster = false;  // whether the root may be selected
};

// Labels the selected clusters of `tree`, and returns each point's label, or 0 for noise.
// Points with the same value of `first_equal` get the same label, and `tree` is updated
// to agree with it.
std::vector<int> select_clusters(CondensedTree& tree, const Indices& first_equal,
                                 ExtractionOptions options);

}  // namespace steady
