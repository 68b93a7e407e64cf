// Fits the method families to one matrix. What several fits share is computed once: the
// neighbour lists, the graph, the tree, the embedding and the k-means partitions.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include "graph/graph.h"
#include "graph/neighbours.h"
#include "mixture/seeded_random.h"
#include "selection/family.h"
#include "support/matrix.h"

namespace steady::selection {

using mixture::SeededRandom;

// Not thread-safe; each call is parallel inside.
class FamilyFitter {
 public:
  // `x` must outlive the fitter, and have at least 2 distinct rows.
  FamilyFitter(MatrixView x, const SeededRandom& random);

  MatrixView get_values() const { return x_; }
  std::size_t get_distinct_count() const { return distinct_count_; }

  // One partition for each of `k_values`, which ascend from at least 2. A partition is
  // empty if the fit failed. kValley and kModes determine their own cluster count.
  std::vector<RowLabels> fit_family(Family family, const Indices& k_values);

  // Leiden communities over a range of resolutions, which is faster than searching the
  // resolution for each k.
  std::vector<RowLabels> sweep_resolutions();

  // The shared-neighbour graph, and the map from rows to its nodes.
  const graph::Graph& get_graph();
  const graph::Neighbours& get_neighbours();

 private:
  std::vector<RowLabels> fit_kmeans(const Indices& k_values);
  std::vector<RowLabels> fit_ward(const Indices& k_values) const;
  std::vector<RowLabels> fit_mixtures(const char* model_name, const Indices& k_values);
  std::vector<RowLabels> fit_spectral(const Indices& k_values);
  std::vector<RowLabels> fit_leiden(const Indices& k_values);

  MatrixView x_;
  SeededRandom random_;
  std::size_t distinct_count_;
  std::optional<graph::Neighbours> neighbours_;
  std::optional<graph::Graph> graph_;
  std::map<Indices, std::vector<RowLabels>> kmeans_partitions_;
  std::map<Indices, std::vector<RowLabels>> whitened_partitions_;
};

}  // namespace steady::selection
