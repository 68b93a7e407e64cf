#include "mixture/categorical.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "simd/mixture_kernels.h"
#include "support/equal_rows.h"
#include "support/error.h"
#include "support/job.h"

namespace steady::mixture {

using simd::kBlockRows;

namespace {

// Returns 0 for a missing answer.
std::size_t read_code(MatrixView x, std::size_t row, const ItemColumn& item) {
  const double value = x(row, item.column);
  if (std::isnan(value)) return 0;
  if (value < 1 || value > static_cast<double>(item.level_count) ||
      static_cast<double>(static_cast<int>(value)) != value) {
    throw Error("type",
                "A categorical column has a value that is not one of its levels.");
  }
  return static_cast<std::size_t>(value);
}

// Splits `items` into consecutive ranges with at most `max_code_count` joint codes each.
// An item with more codes forms a range of its own.
std::vector<Range> group_items(const std::vector<ItemColumn>& items,
                               double max_code_count) {
  std::vector<Range> ranges;
  double code_count = 0;
  for (std::size_t j = 0; j < items.size(); ++j) {
    const auto radix = static_cast<double>(items[j].level_count + 1);
    if (ranges.empty() || code_count * radix > max_code_count) {
      ranges.push_back({j, j});
      code_count = 1;
    }
    code_count *= radix;
    ++ranges.back().end;
  }
  return ranges;
}

}  // namespace

ItemCodes::ItemCodes(MatrixView x, const std::vector<ItemColumn>& items,
                     const Indices& rows)
    : items_(items), row_count_(rows.empty() ? x.row_count : rows.size()) {
  // Tables are rebuilt at every iteration, so they must be small beside the row count.
  constexpr double kMaxCodeCount = 256;
  const double max_code_count =
      std::min(kMaxCodeCount, static_cast<double>(row_count_) / 4);
  const std::vector<Range> ranges = group_items(items, max_code_count);
  codes_.resize(round_up(row_count_, kBlockRows) * ranges.size());
  for (std::size_t g = 0; g < ranges.size(); ++g) {
    std::size_t stride = 1;
    for (std::size_t j = ranges[g].begin; j < ranges[g].end; ++j) {
      check_interrupt();
      for (std::size_t i = 0; i < row_count_; ++i) {
        const std::size_t code = read_code(x, rows.empty() ? i : rows[i], items[j]);
        codes_[(i / kBlockRows * ranges.size() + g) * kBlockRows + i % kBlockRows] +=
            static_cast<std::uint16_t>(code * stride);
      }
      stride *= items[j].level_count + 1;
    }
    joint_items_.push_back({ranges[g], code_count_, stride});
    code_count_ += stride;
  }
}

const std::uint16_t* ItemCodes::get_codes(std::size_t block,
                                          std::size_t joint_index) const {
  return &codes_[(block * joint_items_.size() + joint_index) * kBlockRows];
}

std::size_t ItemCodes::count_rows(std::size_t block) const {
  return std::min(kBlockRows, row_count_ - block * kBlockRows);
}

void ItemCodes::fill_log_table(const double* probabilities, double* table) const {
  for (const JointItem& joint : joint_items_) {
    double* const entries = table + joint.first_code;
    entries[0] = 0;
    std::size_t stride = 1;
    for (std::size_t j = joint.items.begin; j < joint.items.end; ++j) {
      for (std::size_t level = 0; level < items_[j].level_count; ++level) {
        const double term = std::log(probabilities[items_[j].first_level + level]);
        double* const slice = entries + (level + 1) * stride;
        for (std::size_t code = 0; code < stride; ++code)
          slice[code] = entries[code] + term;
      }
      stride *= items_[j].level_count + 1;
    }
  }
}

void ItemCodes::add_scores(std::size_t block, const double* table, double* scores) const {
  const std::size_t row_count = count_rows(block);
  for (std::size_t g = 0; g < joint_items_.size(); ++g) {
    const std::uint16_t* const codes = get_codes(block, g);
    const double* const entries = table + joint_items_[g].first_code;
    for (std::size_t i = 0; i < row_count; ++i) scores[i] += entries[codes[i]];
  }
}

void ItemCodes::add_counts(std::size_t block, const double* memberships,
                           double* table) const {
  const std::size_t row_count = count_rows(block);
  for (std::size_t g = 0; g < joint_items_.size(); ++g) {
    const std::uint16_t* const codes = get_codes(block, g);
    double* const entries = table + joint_items_[g].first_code;
    for (std::size_t i = 0; i < row_count; ++i) entries[codes[i]] += memberships[i];
  }
}

// Sums out one item at a time, the last first.
double ItemCodes::marginalise_counts(double* table, double* level_counts) const {
  for (const JointItem& joint : joint_items_) {
    double* const entries = table + joint.first_code;
    std::size_t stride = joint.code_count;
    for (std::size_t j = joint.items.end; j-- > joint.items.begin;) {
      stride /= items_[j].level_count + 1;
      for (std::size_t level = 0; level < items_[j].level_count; ++level) {
        const double* const slice = entries + (level + 1) * stride;
        double total = 0;
        for (std::size_t code = 0; code < stride; ++code) {
          total += slice[code];
          entries[code] += slice[code];
        }
        level_counts[items_[j].first_level + level] = total;
      }
    }
  }
  return table[0];
}

void estimate_probabilities(const std::vector<ItemColumn>& items,
                            const Values& level_counts, Values& probabilities) {
  // Keeps every log probability finite, and lets EM leave the boundary again.
  constexpr double kMinProbability = 1e-12;
  probabilities.resize(level_counts.size());
  for (std::size_t first = 0; first < level_counts.size();) {
    for (const ItemColumn& item : items) {
      const double* const counts = &level_counts[first];
      const double total = std::accumulate(counts, counts + item.level_count, 0.0);
      for (std::size_t level = 0; level < item.level_count; ++level) {
        probabilities[first + level] =
            total > 0 ? std::max(counts[level] / total, kMinProbability)
                      : 1 / static_cast<double>(item.level_count);
      }
      first += item.level_count;
    }
  }
}

Indices find_first_equal_patterns(MatrixView x, const std::vector<ItemColumn>& items,
                                  const Indices& rows) {
  constexpr double kMaxExactInteger = 0x1p53;
  const std::vector<Range> ranges = group_items(items, kMaxExactInteger);
  Matrix keys(rows.size(), ranges.size());
  for (std::size_t g = 0; g < ranges.size(); ++g) {
    double* const key = keys.get_column(g);
    std::fill_n(key, rows.size(), 0.0);
    for (std::size_t j = ranges[g].begin; j < ranges[g].end; ++j) {
      check_interrupt();
      const auto radix = static_cast<double>(items[j].level_count + 1);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        key[i] = key[i] * radix + static_cast<double>(read_code(x, rows[i], items[j]));
      }
    }
  }
  return find_first_equal_rows(keys.get_view());
}

}  // namespace steady::mixture
