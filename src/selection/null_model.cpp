#include "selection/null_model.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "kmeans/kmeans.h"
#include "linalg/columns.h"
#include "linalg/product.h"
#include "selection/components.h"
#include "selection/group.h"
#include "support/parallel.h"

namespace steady::selection {

namespace {

using Values = std::vector<double>;

// Any grouping shows in its coarsest splits.
constexpr std::array<std::size_t, 5> kClusterCounts = {2, 3, 4, 5, 6};
// Enough for a standard deviation with a relative error of a tenth.
constexpr std::size_t kSimulationCount = 50;
// With more rows, departures from the copula that are too small to matter are
// significant.
constexpr std::size_t kMaxRowCount = 500;

Indices order_values(const double* values, std::size_t count) {
  Indices order = make_index_sequence(count);
  std::stable_sort(order.begin(), order.end(), [values](std::size_t a, std::size_t b) {
    return values[a] < values[b];
  });
  return order;
}

double compute_normal_probability(double z) { return std::erfc(-z / std::sqrt(2.0)) / 2; }

Values compute_deviations(MatrixView x) {
  return compute_column_sds(x, compute_column_means(x).data());
}

// qnorm((1:count) / (count + 1)). Newton's method converges monotonically from 0.
Values compute_normal_scores(std::size_t count) {
  constexpr double kSqrtTwoPi = 2.5066282746310002;
  constexpr int kIterationCount = 20;
  Values scores(count);
  for (std::size_t rank = 0; rank < count; ++rank) {
    const double probability =
        static_cast<double>(rank + 1) / static_cast<double>(count + 1);
    double& z = scores[rank];
    for (int iteration = 0; iteration < kIterationCount; ++iteration) {
      z -= (compute_normal_probability(z) - probability) * kSqrtTwoPi *
           std::exp(z * z / 2);
    }
  }
  return scores;
}

// Isotonic regression in place, by pooling adjacent violators.
template <typename Iterator>
void make_non_decreasing(Iterator first, Iterator last) {
  struct Block {
    double sum;
    double count;
  };
  std::vector<Block> blocks;
  for (Iterator value = first; value != last; ++value) {
    Block block = {*value, 1};
    while (!blocks.empty() &&
           blocks.back().sum * block.count > block.sum * blocks.back().count) {
      block = {block.sum + blocks.back().sum, block.count + blocks.back().count};
      blocks.pop_back();
    }
    blocks.push_back(block);
  }
  for (const Block& block : blocks) {
    first = std::fill_n(first, static_cast<std::size_t>(block.count),
                        block.sum / block.count);
  }
}

// Grenander's estimate, up to a shift: the spacings of `sorted` grow away from the mode,
// which is the middle of the shortest interval that holds a fifth of the values.
Values make_unimodal(const Values& sorted) {
  const std::size_t width = std::max<std::size_t>(2, sorted.size() / 5);
  std::size_t start = 0;
  for (std::size_t i = 1; i + width < sorted.size(); ++i) {
    if (sorted[i + width] - sorted[i] < sorted[start + width] - sorted[start]) start = i;
  }
  Values spacings(sorted.size() - 1);
  for (std::size_t i = 0; i < spacings.size(); ++i)
    spacings[i] = sorted[i + 1] - sorted[i];
  const auto mode = spacings.begin() + static_cast<std::ptrdiff_t>(start + width / 2);
  make_non_decreasing(std::make_reverse_iterator(mode), spacings.rend());
  make_non_decreasing(mode, spacings.end());
  Values result = {0};
  for (const double spacing : spacings) result.push_back(result.back() + spacing);
  return result;
}

class CopulaModel {
 public:
  explicit CopulaModel(MatrixView x)
      : row_count_(x.row_count), deviations_(compute_deviations(x)) {
    const Values normal_scores = compute_normal_scores(row_count_);
    Matrix scores(row_count_, x.col_count);
    for (std::size_t col = 0; col < x.col_count; ++col) {
      const Indices order = order_values(x.get_column(col), row_count_);
      Values sorted(row_count_);
      for (std::size_t rank = 0; rank < row_count_; ++rank) {
        scores(order[rank], col) = normal_scores[rank];
        sorted[rank] = x(order[rank], col);
      }
      margins_.push_back(make_unimodal(sorted));
    }
    Components components = compute_components(scores.get_view(), row_count_ - 1);
    factor_ = std::move(components.loadings);
    for (std::size_t j = 0; j < factor_.get_col_count(); ++j) {
      for (std::size_t i = 0; i < x.col_count; ++i) {
        factor_(i, j) *= components.singular_values[j];
      }
    }
  }

  // Each sample has the data's correlations and variances exactly. Sampling error would
  // otherwise spread its eigenvalues a second time.
  Matrix draw_sample(Random& random) const {
    const std::size_t rank = factor_.get_col_count();
    Matrix draws(row_count_, rank);
    std::generate_n(draws.get_column(0), row_count_ * rank,
                    [&random] { return random.draw_normal(); });
    const Matrix white = whiten_scores(compute_components(draws.get_view(), rank));
    Matrix sample = compute_inner_products(view_rows(white.get_view()),
                                           view_rows(factor_.get_view()));
    const std::vector<double> zeros(margins_.size());
    const Values latent_deviations = compute_column_sds(sample.get_view(), zeros.data());
    for (std::size_t col = 0; col < margins_.size(); ++col) {
      double* const values = sample.get_column(col);
      for (std::size_t row = 0; row < row_count_; ++row) {
        values[row] = interpolate_quantile(
            margins_[col],
            compute_normal_probability(values[row] / latent_deviations[col]));
      }
    }
    const Values deviations = compute_deviations(sample.get_view());
    for (std::size_t col = 0; col < margins_.size(); ++col) {
      const double factor = deviations[col] > 0 ? deviations_[col] / deviations[col] : 0;
      for (std::size_t row = 0; row < row_count_; ++row) sample(row, col) *= factor;
    }
    return sample;
  }

 private:
  std::size_t row_count_;
  Values deviations_;
  std::vector<Values> margins_;
  Matrix factor_;  // a row for each column of the data
};

std::array<double, kClusterCounts.size()> compute_log_dispersions(MatrixView x,
                                                                  Random& random) {
  kmeans::KmeansOptions options;
  options.start_count = 5;
  const kmeans::KmeansData data(x);
  const kmeans::StartSampler sampler(x);
  std::array<double, kClusterCounts.size()> dispersions{};
  for (std::size_t i = 0; i < kClusterCounts.size(); ++i) {
    const kmeans::StartDraws draws =
        sampler.draw_starts(random, kClusterCounts[i], options);
    dispersions[i] = std::log(kmeans::fit_best_start(data, draws, options).objective /
                              data.get_total_squares());
  }
  return dispersions;
}

}  // namespace

std::vector<NullComparison> compare_with_null(MatrixView x, const SeededRandom& random) {
  SeededRandom stream = random;
  const Matrix observed = select_rows(
      x, sample_distinct(stream, x.row_count, std::min(x.row_count, kMaxRowCount)));
  const CopulaModel model(observed.get_view());
  Matrix simulated(kSimulationCount, kClusterCounts.size());
  parallel_for(kSimulationCount, [&](std::size_t simulation, std::size_t) {
    SeededRandom own_stream = random.derive_stream(simulation);
    const auto dispersions =
        compute_log_dispersions(model.draw_sample(own_stream).get_view(), own_stream);
    for (std::size_t i = 0; i < dispersions.size(); ++i)
      simulated(simulation, i) = dispersions[i];
  });
  const Values means = compute_column_means(simulated.get_view());
  const Values deviations = compute_column_sds(simulated.get_view(), means.data());
  const auto dispersions = compute_log_dispersions(observed.get_view(), stream);
  std::vector<NullComparison> comparisons;
  for (std::size_t i = 0; i < dispersions.size(); ++i) {
    comparisons.push_back({kClusterCounts[i], means[i] - dispersions[i], deviations[i]});
  }
  return comparisons;
}

}  // namespace steady::selection
