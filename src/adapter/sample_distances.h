#pragma once

#include <cstddef>
#include <memory>

#include "adapter/sample.h"
#include "distance/distances.h"
#include "support/buffer.h"

namespace steady::resample {

// The distances within samples. The population's distance matrix is cached where a lookup
// is faster than recomputation; the results are bit-identical either way.
class SampleDistances {
 public:
  SampleDistances(const Population& population, std::size_t reuse_count);

  // The sample and this object must outlive the result.
  std::unique_ptr<Distances> make_distances(Sample& sample) const;

 private:
  std::unique_ptr<Distances> select_population_rows(const Indices& rows) const;

  Population population_;
  // The full square matrix, so each point's distances are contiguous.
  Buffer<double> cache_;
};

}  // namespace steady::resample
