#include "adapter/sample_distances.h"

#include <utility>

#include "distance/computed.h"
#include "distance/square_matrix.h"
#include "distance/stored.h"
#include "support/available_memory.h"

namespace steady::resample {

namespace {

class SquareDistances final : public Distances {
 public:
  SquareDistances(const double* square, std::size_t order, Indices points)
      : square_(square), order_(order), points_(std::move(points)) {}

  std::size_t size() const override { return points_.size(); }

  void fill(Tile& tile) const override {
    for (std::size_t i = tile.rows.begin; i < tile.rows.end; ++i) {
      const double* const source = square_ + points_[i] * order_;
      const Range cols = tile.get_valid_cols(i);
      double* const destination = tile.get_valid_cells(i);
      const std::size_t* const points = points_.data() + cols.begin;
      for (std::size_t j = 0; j < cols.size(); ++j) destination[j] = source[points[j]];
    }
  }

  std::unique_ptr<Distances> make_subset(const Indices& points) const override {
    return std::make_unique<SquareDistances>(square_, order_,
                                             compose_indices(points_, points));
  }

 private:
  const double* square_;
  std::size_t order_;
  Indices points_;
};

bool should_cache(const Population& population, std::size_t reuse_count) {
  constexpr std::size_t kMinReuseCount = 4;
  // The cost of a lookup in features, for a matrix that fits in the CPU cache or does
  // not.
  constexpr std::size_t kCachedLookupCost = 8;
  constexpr std::size_t kUncachedLookupCost = 64;
  constexpr std::size_t kMaxCachedPoints = 2500;
  if (reuse_count < kMinReuseCount) return false;
  const bool fits_in_cache = population.size <= kMaxCachedPoints;
  if (population.has_features() &&
      population.x.col_count <=
          (fits_in_cache ? kCachedLookupCost : kUncachedLookupCost)) {
    return false;
  }
  const double size = static_cast<double>(population.size);
  return fits_in_cache || size * size * sizeof(double) < get_available_memory() / 8;
}

}  // namespace

SampleDistances::SampleDistances(const Population& population, std::size_t reuse_count)
    : population_(population) {
  if (!should_cache(population, reuse_count)) return;
  const std::size_t n = population.size;
  cache_ = Buffer<double>(n * n);
  write_square_matrix(*select_population_rows(make_index_sequence(n)), 0, cache_.data());
}

std::unique_ptr<Distances> SampleDistances::make_distances(Sample& sample) const {
  if (!sample.has_original_rows()) {
    return std::make_unique<ComputedDistances>(sample.get_values(), population_.metric);
  }
  if (cache_.size() == 0) return select_population_rows(sample.get_rows());
  return std::make_unique<SquareDistances>(cache_.data(), population_.size,
                                           sample.get_rows());
}

std::unique_ptr<Distances> SampleDistances::select_population_rows(
    const Indices& rows) const {
  if (population_.has_features()) {
    return std::make_unique<ComputedDistances>(population_.x, population_.metric, rows);
  }
  return StoredDistances(population_.condensed, population_.size).make_subset(rows);
}

}  // namespace steady::resample
