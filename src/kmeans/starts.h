#pragma once

#include <cstddef>
#include <vector>

#include "kmeans/options.h"
#include "support/matrix.h"
#include "support/random.h"

namespace steady::kmeans {

// The random draws of one fit, made in advance so that the fit can run on any thread.
struct StartDraws {
  std::size_t cluster_count = 0;
  std::size_t start_count = 0;
  // For each start: its `cluster_count` rows, or for k-means++ its first row and then a
  // uniform for each further centre.
  Indices rows;
  std::vector<double> uniforms;
};

// Draws starts from the generator as stats::kmeans() does, which depends on the data only
// through which rows are equal.
class StartSampler {
 public:
  explicit StartSampler(MatrixView x);
  // Equal rows must have equal `row_ids`, such as a resample of
  // find_first_equal_rows().
  explicit StartSampler(Indices row_ids);

  // The maximum cluster count.
  std::size_t get_distinct_count() const { return distinct_.size(); }

  // Throws, before drawing, if there are fewer distinct rows than clusters.
  StartDraws draw_starts(Random& random, std::size_t cluster_count,
                         const KmeansOptions& options) const;

 private:
  bool has_duplicate_rows(const Indices& rows) const;

  Indices row_ids_;
  Indices distinct_;
};

// The initial centres of the start with index `start`.
Matrix make_initial_centres(MatrixView x, const StartDraws& draws, std::size_t start);

}  // namespace steady::kmeans
