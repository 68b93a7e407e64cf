#include "inference/pearson.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "inference/replicates.h"
#include "support/job.h"

namespace steady::inference {

namespace {

class HypergeometricSampler {
 public:
  explicit HypergeometricSampler(std::size_t max_population)
      : log_factorials_(max_population + 1) {
    for (std::size_t i = 2; i <= max_population; ++i)
      log_factorials_[i] = std::lgamma(static_cast<double>(i) + 1);
  }

  // The successes in `sample_size` draws without replacement. Inverts `uniform` over the
  // outcomes in order of their distance from the mode.
  std::size_t draw_count(std::size_t successes, std::size_t failures,
                         std::size_t sample_size, double uniform) const {
    const std::size_t lowest = sample_size - std::min(sample_size, failures);
    const std::size_t highest = std::min(sample_size, successes);
    if (lowest == highest) return lowest;
    const std::size_t mode =
        std::clamp((sample_size + 1) * (successes + 1) / (successes + failures + 2),
                   lowest, highest);
    // P(count + 1) / P(count).
    const auto compute_ratio = [&](std::size_t count) {
      return static_cast<double>((successes - count) * (sample_size - count)) /
             static_cast<double>((count + 1) * (failures + count + 1 - sample_size));
    };
    double upper_mass =
        std::exp(log_choose(successes, mode) + log_choose(failures, sample_size - mode) -
                 log_choose(successes + failures, sample_size));
    double lower_mass = upper_mass;
    uniform -= upper_mass;
    for (std::size_t lower = mode, upper = mode;
         uniform >= 0 && (lower > lowest || upper < highest);) {
      if (upper < highest) {
        upper_mass *= compute_ratio(upper++);
        uniform -= upper_mass;
        if (uniform < 0) return upper;
      }
      if (lower > lowest) {
        lower_mass /= compute_ratio(--lower);
        uniform -= lower_mass;
        if (uniform < 0) return lower;
      }
    }
    return mode;
  }

 private:
  double log_choose(std::size_t total, std::size_t count) const {
    return log_factorials_[total] - log_factorials_[count] -
           log_factorials_[total - count];
  }

  std::vector<double> log_factorials_;
};

}  // namespace

// Each cell is hypergeometric given the cells before it (Patefield 1981).
std::vector<double> permute_pearson(const Indices& row_totals,
                                    const Indices& column_totals,
                                    std::size_t replicate_count) {
  const std::size_t total =
      std::accumulate(row_totals.begin(), row_totals.end(), std::size_t{0});
  const HypergeometricSampler sampler(total);
  std::vector<double> statistics(replicate_count);
  run_replicate_blocks(replicate_count, [&](Range replicates, DrawSequence sequence) {
    Indices column_remainders;
    for (std::size_t rep = replicates.begin; rep < replicates.end; ++rep) {
      check_interrupt();
      column_remainders = column_totals;
      std::size_t table_remainder = total;
      double sum = 0;
      for (const std::size_t row_total : row_totals) {
        std::size_t row_remainder = row_total;
        std::size_t later_columns = table_remainder;
        for (std::size_t col = 0; row_remainder > 0; ++col) {
          later_columns -= column_remainders[col];
          const std::size_t count =
              sampler.draw_count(column_remainders[col], later_columns, row_remainder,
                                 sequence.draw_uniform());
          column_remainders[col] -= count;
          row_remainder -= count;
          sum += static_cast<double>(count * count) /
                 static_cast<double>(row_total * column_totals[col]);
        }
        table_remainder -= row_total;
      }
      statistics[rep] = static_cast<double>(total) * (sum - 1);
    }
  });
  return statistics;
}

}  // namespace steady::inference
