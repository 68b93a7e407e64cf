#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "adapter/method.h"
#include "adapter/sample_distances.h"
#include "graph/neighbours.h"

namespace steady::resample {

// The part of an adapter that all methods on the neighbour graph share.
class GraphMethod : public Method {
 protected:
  GraphMethod(const MethodSetup& setup, std::size_t neighbour_count);

  const Indices& get_k_values() const { return k_values_; }
  graph::Neighbours find_sample_neighbours(Sample& sample) const;
  const SampleDistances& get_distances() const { return distances_; }

  // The clusterings with the 0-based row labels fit_labels(i), for the i-th k. An error
  // at one k fails that k only.
  std::vector<Clustering> fit_each_k(
      const std::function<graph::NodeLabels(std::size_t i)>& fit_labels) const;

 private:
  Population population_;
  Indices k_values_;
  std::size_t neighbour_count_;
  SampleDistances distances_;
};

}  // namespace steady::resample
