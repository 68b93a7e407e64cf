#include "validity/agreement.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>

#include "distance/distances.h"
#include "support/constants.h"
#include "support/job.h"

namespace steady {

namespace {

// How many groups have each size. There are at most sqrt(2n) sizes among n points.
using SizeCounts = std::map<std::size_t, std::size_t>;

SizeCounts count_sizes(const Indices& sizes) {
  SizeCounts counts;
  for (const std::size_t size : sizes) {
    if (size > 0) ++counts[size];
  }
  return counts;
}

// Pairs of points that share a cluster.
struct CoclusteredPairs {
  double in_both;
  double in_first;
  double in_second;

  bool partitions_are_equal() const {
    return in_both == in_first && in_both == in_second;
  }
};

CoclusteredPairs count_coclustered_pairs(const Contingency& table) {
  const auto count_within_pairs = [](const Indices& sizes) {
    std::size_t pairs = 0;
    for (const std::size_t size : sizes) pairs += count_pairs(size);
    return static_cast<double>(pairs);
  };
  std::size_t in_both = 0;
  for (const Contingency::Cell& cell : table.cells) in_both += count_pairs(cell.count);
  return {static_cast<double>(in_both), count_within_pairs(table.row_totals),
          count_within_pairs(table.col_totals)};
}

double compute_entropy(const SizeCounts& sizes, double total) {
  double sum = 0;
  for (const auto& [size, groups] : sizes) {
    const double fraction = static_cast<double>(size) / total;
    sum -= static_cast<double>(groups) * fraction * std::log(fraction);
  }
  return sum;
}

// The mean of a cell's term in the mutual information when its count is hypergeometric.
// Probabilities come by their ratios outward from the mode, so that no factorial is
// taken and the vanishing tails are skipped.
double compute_expected_cell_information(double a, double b, double total) {
  constexpr double kNegligible = 1e-20;
  const auto term = [&](double count) {
    return count == 0 ? 0 : count / total * std::log(total * count / (a * b));
  };
  const double remainder = total - a - b;
  const double mode = std::floor((a + 1) * (b + 1) / (total + 2));
  double mass = 1;
  double sum = term(mode);
  for (const double step : {1.0, -1.0}) {
    double count = mode;
    double weight = 1;
    while (weight > kNegligible) {
      weight *= step > 0
                    ? (a - count) * (b - count) / ((count + 1) * (remainder + count + 1))
                    : count * (remainder + count) / ((a - count + 1) * (b - count + 1));
      count += step;
      if (weight <= 0) break;
      mass += weight;
      sum += weight * term(count);
    }
  }
  return sum / mass;
}

double compute_expected_information(const SizeCounts& rows, const SizeCounts& cols,
                                    double total) {
  double sum = 0;
  for (const auto& [row_size, row_groups] : rows) {
    check_interrupt();
    for (const auto& [col_size, col_groups] : cols) {
      sum += static_cast<double>(row_groups * col_groups) *
             compute_expected_cell_information(static_cast<double>(row_size),
                                               static_cast<double>(col_size), total);
    }
  }
  return sum;
}

double compute_normalizer(Normalizer normalizer, double first, double second,
                          double joint) {
  switch (normalizer) {
    case Normalizer::kMax:
      return std::max(first, second);
    case Normalizer::kMin:
      return std::min(first, second);
    case Normalizer::kSqrt:
      return std::sqrt(first * second);
    case Normalizer::kSum:
      return (first + second) / 2;
    default:
      return joint;
  }
}

}  // namespace

double compute_adjusted_rand(const Contingency& table) {
  if (table.total == 0) return kUndefined;
  const CoclusteredPairs pairs = count_coclustered_pairs(table);
  if (pairs.partitions_are_equal()) return 1;
  const double expected =
      pairs.in_first * (pairs.in_second / static_cast<double>(count_pairs(table.total)));
  return (pairs.in_both - expected) / ((pairs.in_first + pairs.in_second) / 2 - expected);
}

double compute_pair_jaccard(const Contingency& table) {
  if (table.total == 0) return kUndefined;
  const CoclusteredPairs pairs = count_coclustered_pairs(table);
  if (pairs.partitions_are_equal()) return 1;
  return pairs.in_both / (pairs.in_first + pairs.in_second - pairs.in_both);
}

double compute_fowlkes_mallows(const Contingency& table) {
  if (table.total == 0) return kUndefined;
  const CoclusteredPairs pairs = count_coclustered_pairs(table);
  if (pairs.partitions_are_equal()) return 1;
  if (pairs.in_both == 0) return 0;
  return pairs.in_both / std::sqrt(pairs.in_first * pairs.in_second);
}

Normalizer parse_normalizer(const std::string& name) {
  if (name == "max") return Normalizer::kMax;
  if (name == "min") return Normalizer::kMin;
  if (name == "sqrt") return Normalizer::kSqrt;
  if (name == "sum") return Normalizer::kSum;
  if (name == "joint") return Normalizer::kJoint;
  throw std::invalid_argument("Unknown normalizer: " + name);
}

InformationScores compute_information_scores(const Contingency& table,
                                             Normalizer normalizer) {
  if (table.total == 0) return {kUndefined, kUndefined};
  const CoclusteredPairs pairs = count_coclustered_pairs(table);
  if (pairs.partitions_are_equal()) return {1, 1};

  const double total = static_cast<double>(table.total);
  const SizeCounts rows = count_sizes(table.row_totals);
  const SizeCounts cols = count_sizes(table.col_totals);
  SizeCounts cells;
  for (const Contingency::Cell& cell : table.cells) ++cells[cell.count];
  const double first = compute_entropy(rows, total);
  const double second = compute_entropy(cols, total);
  if (first == 0 || second == 0) return {0, 0};

  const double joint = compute_entropy(cells, total);
  const double mutual = std::max(first + second - joint, 0.0);
  const double bound = compute_normalizer(normalizer, first, second, joint);
  // The mutual information of singletons is invariant under permutation of the labels.
  if (pairs.in_first == 0 || pairs.in_second == 0) return {mutual / bound, 0};
  const double expected = compute_expected_information(rows, cols, total);
  return {mutual / bound, (mutual - expected) / (bound - expected)};
}

}  // namespace steady
