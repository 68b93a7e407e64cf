#include "mixture/expectation.h"

#include <cmath>

#include "support/constants.h"
#include "support/parallel.h"

namespace steady::mixture {

using simd::kBlockRows;

namespace {

constexpr std::size_t get_packed_index(std::size_t row, std::size_t column) {
  return row * (row + 1) / 2 + column;
}

// The cross products of a column whose `squares` entry is 0 are rounding error.
void clear_constant_columns(const double* squares, SquareMatrix& scatter) {
  for (std::size_t a = 0; a < scatter.size(); ++a) {
    if (squares[a] > 0) continue;
    for (std::size_t b = 0; b < scatter.size(); ++b) scatter(a, b) = scatter(b, a) = 0;
  }
}

}  // namespace

std::size_t get_blocks_per_chunk(const Data& data) {
  constexpr std::size_t kMinBlocks = 24;
  constexpr std::size_t kMaxChunks = 16;
  const std::size_t chunk_count =
      std::clamp<std::size_t>(data.get_block_count() / kMinBlocks, 1, kMaxChunks);
  return std::max<std::size_t>(divide_up(data.get_block_count(), chunk_count), 1);
}

Parameters make_marginal_parameters(const ColumnSummary& summary,
                                    std::size_t component_count) {
  Parameters parameters;
  parameters.weights.assign(component_count, 1);
  parameters.volumes.assign(component_count, 1);
  parameters.means.resize(component_count * summary.centre.size());
  for (std::size_t k = 0; k < component_count; ++k) {
    for (const double variance : summary.variances) {
      parameters.shapes.push_back(variance > 0 ? variance : 1);
    }
  }
  estimate_probabilities(summary.items,
                         Values(component_count * summary.get_level_count()),
                         parameters.probabilities);
  return parameters;
}

MembershipSource make_label_source(const Indices& labels) {
  return [&labels](Range rows, double* block) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      block[labels[rows.begin + i] * kBlockRows + i] = 1;
    }
  };
}

MembershipSource make_single_component_source() {
  return [](Range rows, double* block) { std::fill_n(block, rows.size(), 1.0); };
}

struct Expectation::Workspace {
  Workspace(const Data& data, std::size_t component_count, std::size_t gaussian_width)
      : scratch(data, component_count),
        memberships(component_count * kBlockRows),
        lanes(component_count * gaussian_width * simd::kWidestLanes) {
    std::fill(lanes.begin(), lanes.end(), 0.0);
  }

  Density::Scratch scratch;
  Buffer<double> memberships;
  Buffer<double> lanes;
  double log_densities[kBlockRows] = {};
};

Expectation::Expectation(const Data& data, std::size_t component_count, bool is_full)
    : data_(data),
      component_count_(component_count),
      is_full_(is_full),
      gaussian_width_(1 + data.get_continuous_count() +
                      (is_full ? get_packed_index(data.get_continuous_count(), 0)
                               : data.get_continuous_count())),
      component_width_(gaussian_width_ + data.get_item_codes().get_code_count()),
      blocks_per_chunk_(get_blocks_per_chunk(data)),
      sums_(divide_up(data.get_block_count(), blocks_per_chunk_) *
            (component_count * component_width_ + 1)),
      workspaces_(get_worker_count()) {}

Expectation::~Expectation() = default;

double Expectation::run_step(const Parameters& parameters, Moments& moments) {
  density_.set_parameters(parameters, data_);
  centres_ = parameters.means;
  return accumulate_moments(nullptr, moments);
}

void Expectation::compute_initial_moments(const MembershipSource& source,
                                          Moments& moments,
                                          const Parameters* parameters) {
  Parameters marginal;
  if (parameters == nullptr) {
    marginal = make_marginal_parameters(data_.get_summary(), component_count_);
    parameters = &marginal;
  }
  if (!data_.is_complete()) density_.set_parameters(*parameters, data_);
  centres_ = parameters->means;
  accumulate_moments(&source, moments);
}

// Deviations are taken from the previous means. Where a mean has moved far relative to
// its spread, the correction cancels digits, and the pass is repeated about the new
// means.
double Expectation::accumulate_moments(const MembershipSource* source, Moments& moments) {
  const std::size_t width = component_count_ * component_width_ + 1;
  const auto sum_blocks = [&](Range blocks, std::size_t worker) {
    std::unique_ptr<Workspace>& workspace = workspaces_[worker];
    if (!workspace) {
      workspace = std::make_unique<Workspace>(data_, component_count_, gaussian_width_);
    }
    sum_chunk(blocks, source, *workspace,
              &sums_[blocks.begin / blocks_per_chunk_ * width]);
  };
  for (int pass = 0; pass < 2; ++pass) {
    std::fill(sums_.begin(), sums_.end(), 0.0);
    if (sums_.size() == width) {
      sum_blocks({0, data_.get_block_count()}, 0);
    } else {
      parallel_ranges(data_.get_block_count(), blocks_per_chunk_, sum_blocks);
    }
    for (std::size_t first = width; first < sums_.size(); first += width) {
      for (std::size_t i = 0; i < width; ++i) sums_[i] += sums_[first + i];
    }
    if (data_.has_items()) marginalise_items(moments);
    if (centre_moments(moments)) break;
    centres_ = moments.means;
  }
  return sums_[width - 1];
}

void Expectation::sum_chunk(Range blocks, const MembershipSource* source,
                            Workspace& workspace, double* sums) {
  const simd::MixtureKernels& kernels = simd::mixture_kernels();
  const std::size_t lane_width = gaussian_width_ * simd::kWidestLanes;
  constexpr std::size_t kSumsPerInterruptCheck = 4096;
  const std::size_t check_interval =
      divide_up(kSumsPerInterruptCheck, component_count_ * gaussian_width_);
  double* const z = workspace.memberships.data();
  double log_likelihood = 0;
  for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
    if (block % check_interval == 0) check_interrupt();
    const std::size_t row_count = data_.get_block(block).rows;
    const double* const weights = data_.get_weights(block);
    if (source == nullptr) {
      density_.score_block(block, workspace.scratch, z);
      log_likelihood +=
          kernels.softmax(z, row_count, component_count_, weights,
                          data_.is_weighted() ? workspace.log_densities : nullptr);
    } else {
      if (!data_.is_complete()) density_.score_block(block, workspace.scratch, z);
      std::fill(workspace.memberships.begin(), workspace.memberships.end(), 0.0);
      (*source)({block * kBlockRows, block * kBlockRows + row_count}, z);
      for (std::size_t k = 0; k < component_count_; ++k) {
        for (std::size_t i = 0; i < kBlockRows; ++i) z[k * kBlockRows + i] *= weights[i];
      }
    }
    for (std::size_t k = 0; k < component_count_; ++k) {
      kernels.add_moments(
          Density::get_completed_block(data_, block, k, workspace.scratch),
          z + k * kBlockRows,
          {centres_.data() + k * data_.get_continuous_count(), is_full_,
           &workspace.lanes[k * lane_width]},
          workspace.scratch.transformed.data());
      if (!data_.has_items()) continue;
      data_.get_item_codes().add_counts(block, z + k * kBlockRows,
                                        sums + k * component_width_ + gaussian_width_);
    }
    if (!data_.is_complete()) add_residuals(block, z, sums);
  }
  for (std::size_t k = 0; k < component_count_; ++k) {
    kernels.fold_lanes(&workspace.lanes[k * lane_width], gaussian_width_,
                       sums + k * component_width_);
  }
  sums[component_count_ * component_width_] = log_likelihood;
}

// A completed row lacks the conditional covariance of its missing values.
void Expectation::add_residuals(std::size_t block, const double* memberships,
                                double* sums) const {
  for (const auto [row, pattern] : data_.get_incomplete_rows(block)) {
    const Indices& missing = data_.get_missing_patterns()[pattern];
    for (std::size_t k = 0; k < component_count_; ++k) {
      const double z = memberships[k * kBlockRows + row];
      const double* const residual = density_.get_residual(pattern, k);
      double* const seconds =
          sums + k * component_width_ + 1 + data_.get_continuous_count();
      for (std::size_t a = 0; a < missing.size(); ++a) {
        if (density_.is_diagonal()) {
          seconds[is_full_ ? get_packed_index(missing[a], missing[a]) : missing[a]] +=
              z * residual[a];
          continue;
        }
        for (std::size_t b = 0; b <= a; ++b) {
          seconds[get_packed_index(missing[a], missing[b])] +=
              z * residual[a * missing.size() + b];
        }
      }
    }
  }
}

// Also sets each component's count, which no kernel sums if no column is continuous.
void Expectation::marginalise_items(Moments& moments) {
  const std::size_t level_count = data_.get_summary().get_level_count();
  moments.level_counts.resize(component_count_ * level_count);
  for (std::size_t k = 0; k < component_count_; ++k) {
    double* const sums = &sums_[k * component_width_];
    sums[0] = data_.get_item_codes().marginalise_counts(
        sums + gaussian_width_, &moments.level_counts[k * level_count]);
  }
}

// Returns false if cancellation has made the moments inaccurate.
bool Expectation::centre_moments(Moments& moments) const {
  constexpr double kMaxCancellation = 16;
  constexpr double kRounding = 8 * kEpsilon;
  const std::size_t p = data_.get_continuous_count();
  moments.counts.resize(component_count_);
  moments.means.resize(component_count_ * p);
  moments.squares.resize(component_count_ * p);
  if (is_full_ && moments.scatters.empty()) {
    moments.scatters.assign(component_count_, SquareMatrix(p));
  }

  bool is_accurate = true;
  for (std::size_t k = 0; k < component_count_; ++k) {
    const double count = sums_[k * component_width_];
    const double* const firsts = &sums_[k * component_width_ + 1];
    const double* const seconds = firsts + p;
    double* const mean = moments.means.data() + k * p;
    moments.counts[k] = count;
    for (std::size_t a = 0; a < p; ++a) {
      const double shift = count > 0 ? firsts[a] / count : 0;
      mean[a] = centres_[k * p + a] + shift;
      double square = 0;
      if (is_full_) {
        SquareMatrix& scatter = moments.scatters[k];
        for (std::size_t b = 0; b <= a; ++b) {
          scatter(a, b) = scatter(b, a) =
              seconds[get_packed_index(a, b)] - firsts[a] * mean[b];
        }
        square = scatter(a, a);
      } else {
        square = seconds[a] - firsts[a] * shift;
      }
      // Equal values have no spread, however their mean rounds.
      const double noise = count * (kRounding * mean[a]) * (kRounding * mean[a]);
      moments.squares[k * p + a] = square > noise ? square : 0;
      is_accurate &= firsts[a] * shift <= kMaxCancellation * std::max(square, noise);
    }
    if (is_full_) clear_constant_columns(&moments.squares[k * p], moments.scatters[k]);
  }
  return is_accurate;
}

}  // namespace steady::mixture
