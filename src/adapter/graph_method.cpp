#include "adapter/graph_method.h"

#include "support/error.h"

namespace steady::resample {

GraphMethod::GraphMethod(const MethodSetup& setup, std::size_t neighbour_count)
    : population_(setup.population),
      k_values_(setup.k_values),
      neighbour_count_(neighbour_count),
      distances_(setup.population,
                 setup.population.has_features() ? 0 : setup.reuse_count) {}

graph::Neighbours GraphMethod::find_sample_neighbours(Sample& sample) const {
  if (population_.has_features()) {
    return graph::find_neighbours(sample.get_values(), population_.metric,
                                  neighbour_count_);
  }
  return graph::find_neighbours(*distances_.make_distances(sample), neighbour_count_);
}

std::vector<Clustering> GraphMethod::fit_each_k(
    const std::function<graph::NodeLabels(std::size_t i)>& fit_labels) const {
  std::vector<Clustering> clusterings(k_values_.size());
  for (std::size_t i = 0; i < clusterings.size(); ++i) {
    try {
      for (const graph::NodeIndex label : fit_labels(i)) {
        clusterings[i].labels.push_back(static_cast<int>(label) + 1);
      }
    } catch (const Error& error) {
      clusterings[i] = make_failure(error.what());
    }
  }
  return clusterings;
}

}  // namespace steady::resample
