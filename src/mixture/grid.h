// Mixtures for a grid of covariance models and component counts. Only draw_grid() needs
// the host thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "mixture/classification.h"
#include "mixture/search.h"
#include "mixture/start.h"
#include "support/constants.h"
#include "support/matrix.h"
#include "support/random.h"

namespace steady::mixture {

// Above this row count, mclust's start is computed on a random subset of this size.
constexpr std::size_t kStartRows = 2000;

struct GridOptions {
  Indices component_counts;  // ascending
  std::vector<Model> models;
  SearchOptions search;
  Indices level_counts;  // as in assign_column_types()
  Values weights;        // empty, or one per row

  // mclust's start has no use for items or weights.
  bool uses_mclust_start() const { return level_counts.empty() && weights.empty(); }
};

// The peak bytes of fit_grid() on `worker_count` threads, without `x`.
double estimate_memory(std::size_t row_count, std::size_t col_count,
                       const GridOptions& options, std::size_t worker_count);

struct GridDraws {
  Indices subset;  // the rows of mclust's start; empty for all rows
  std::uint64_t seed = 0;
};

// `has_labels`: whether GridStart::labels will replace mclust's start.
bool needs_draws(std::size_t row_count, const GridOptions& options, bool has_labels);
GridDraws draw_grid(Random& random, std::size_t row_count, const GridOptions& options,
                    bool has_labels = false);

// Optional inputs of the first start.
struct GridStart {
  Indices labels;  // a 0-based label per row of `x`, in place of mclust's start
  HostRounding rounding;
};

// The fit of one model with one component count.
struct ModelFit {
  Model model;
  Status status = Status::kTooFewRows;
  double log_likelihood = kUndefined;
  double bic = kUndefined;  // mclust's sign: higher is better
  std::size_t parameter_count = 0;
  bool converged = false;
  std::size_t completed_count = 0;  // see SearchResult
  std::size_t replication_count = 0;
  Classification classification;
  Values trace;
  Parameters parameters;  // after drop_derived_matrices()
  Parameters previous;    // see Fit
  // Whether mclust reports the parameters of one M step past its memberships.
  bool reports_extra_step = false;
};

struct MixtureGrid {
  std::vector<ModelFit> candidates;  // for each model, for each component count
  std::size_t row_length = 0;        // the number of component counts
  Indices merges;                    // see DefaultStart

  // The index of the best candidate with options.component_counts[count_index]
  // components, or of the best overall. Empty if none could be fitted.
  std::optional<std::size_t> find_best(std::size_t count_index) const;
  std::optional<std::size_t> find_best() const;
};

// The rows of `x` that fit_grid() takes.
Data make_fitting_data(MatrixView x, const GridOptions& options);

MixtureGrid fit_grid(MatrixView x, const Data& data, const GridOptions& options,
                     const GridDraws& draws, const GridStart& start = {});

}  // namespace steady::mixture
