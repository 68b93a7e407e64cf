// What it costs to join two clusters, in mclust's model-based agglomeration (Fraley
// 1998).
#pragma once

#include <cstddef>

#include "mixture/triangular_factor.h"
#include "mixture/vector_algebra.h"
#include "support/matrix.h"

namespace steady::mixture {

struct MergeCluster {
  double size = 1;
  double trace = 0;   // of the scatter matrix
  double term = 0;    // its part of the criterion
  Values scaled_sum;  // the sum of its rows over the root of their number
  TriangularFactor factor{0};
};

// With W a cluster's scatter and n its size, the criterion is the sum over clusters of
// n log(det(W / n) + (trace(W) + ridge) / n), or Ward's sum of squares if `is_spherical`.
//
// Once another cluster is formed, mclust keeps only the first row of a cluster's Cholesky
// factor, and reads every row of the factor from it. That changes the determinants and at
// times the tree, so it is done here too: `newer` is a cluster's whole factor, as it was
// formed, and any other is the abridged one.
class MergeCriterion {
 public:
  MergeCriterion(MatrixView x, bool is_spherical, VectorAlgebra algebra);

  // Zero if spherical.
  double get_ridge() const { return ridge_; }
  MergeCluster make_singleton(MatrixView x, std::size_t row) const;
  double compute_cost(const MergeCluster& older, const MergeCluster& newer);
  // `just_formed`: no cluster was formed after `newer`. `older_first`: it is in the
  // earlier slot, which affects only rounding.
  MergeCluster merge_clusters(const MergeCluster& older, const MergeCluster& newer,
                              bool just_formed, bool older_first);

 private:
  double compute_difference(const MergeCluster& first, const MergeCluster& second);
  double compute_merged_term(const MergeCluster& older, const MergeCluster& newer);
  void add_truncated_factor(const MergeCluster& cluster, TriangularFactor& factor);
  bool needs_determinant(const MergeCluster& older, double trace, double size) const;

  VectorAlgebra algebra_;
  std::size_t col_count_;
  double ridge_ = 0;
  Values difference_;  // the row that joining two clusters adds to their scatters
  Values row_;
  TriangularFactor merged_;
};

}  // namespace steady::mixture
