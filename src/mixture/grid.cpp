#include "mixture/grid.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "mixture/seeded_random.h"
#include "support/parallel.h"

namespace steady::mixture {

namespace {

// The approximate relative time of an iteration per component.
std::size_t estimate_cost(Model model) {
  if (!model.is_full()) return 1;
  return model.axes == Constraint::kEqual && model.shape == Constraint::kVarying ? 6 : 3;
}

// mclust takes the extra step after a start from a subset, or if the weights are still
// changing, and never for the four full models whose M step iterates.
bool needs_extra_step(const Fit& fit, Model model, double total_weight,
                      bool is_from_subset) {
  const std::size_t component_count = fit.parameters.get_component_count();
  double drift = 0;
  for (std::size_t k = 0; k < component_count; ++k) {
    drift +=
        std::pow(fit.parameters.weights[k] - fit.moments.counts[k] / total_weight, 2);
  }
  const std::string name = model.get_name();
  const bool is_iterative = name == "VEE" || name == "EVE" || name == "VVE" ||
                            name == "VEV" || model.tied != TiedEntries::kNone;
  return component_count > 1 && !is_iterative && (is_from_subset || drift > 0x1p-26);
}

class GridFitter {
 public:
  GridFitter(MatrixView x, const Data& data, const GridOptions& options,
             const GridDraws& draws, const GridStart& start)
      : x_(x), data_(data), options_(options), seed_(draws.seed) {
    const Indices& counts = options.component_counts;
    grid_.row_length = counts.size();
    for (const Model model : options.models) {
      for (const std::size_t count : counts) {
        ModelFit& candidate = grid_.candidates.emplace_back();
        candidate.model = model.simplify(count);
        candidate.parameter_count = model.count_parameters(data.get_summary(), count);
      }
    }
    if (!start.labels.empty()) {
      Indices labels(data.get_row_count());
      for (std::size_t i = 0; i < labels.size(); ++i) {
        labels[i] = start.labels[data.get_source_row(i)];
      }
      partitions_.assign(counts.size(), labels);
    } else if (options.uses_mclust_start() && counts.back() > 1) {
      const Matrix subset = select_rows(x, draws.subset);
      if (!draws.subset.empty()) subset_.emplace(subset.get_view(), data.get_summary());
      DefaultStart default_start =
          compute_default_start(subset_ ? subset.get_view() : x,
                                x.row_count <= x.col_count, counts, start.rounding);
      partitions_ = std::move(default_start.partitions);
      grid_.merges = std::move(default_start.merges);
    }
  }

  MixtureGrid fit_all() {
    Indices tasks;
    for (std::size_t index = 0; index < grid_.candidates.size(); ++index) {
      if (find_first_equivalent(index) == index) tasks.push_back(index);
    }
    const auto get_cost = [this](std::size_t index) {
      return get_component_count(index) * estimate_cost(grid_.candidates[index].model);
    };
    std::stable_sort(tasks.begin(), tasks.end(), [&](std::size_t a, std::size_t b) {
      return get_cost(a) > get_cost(b);
    });
    Progress progress("Fitting mixtures", tasks.size());
    const auto run_task = [&](std::size_t task, std::size_t /*worker*/) {
      fit_candidate(tasks[task]);
      progress.advance();
    };
    // The threads go to whichever loop has more tasks: the candidates or their starts.
    if (tasks.size() >= options_.search.start_count) {
      parallel_for(tasks.size(), run_task);
    } else {
      for (std::size_t task = 0; task < tasks.size(); ++task) run_task(task, 0);
    }
    for (std::size_t index = 0; index < grid_.candidates.size(); ++index) {
      grid_.candidates[index] = grid_.candidates[find_first_equivalent(index)];
    }
    return std::move(grid_);
  }

 private:
  std::size_t get_component_count(std::size_t index) const {
    return options_.component_counts[index % grid_.row_length];
  }

  std::size_t find_first_equivalent(std::size_t index) const {
    const std::string name = grid_.candidates[index].model.get_name();
    std::size_t first = index % grid_.row_length;
    while (grid_.candidates[first].model.get_name() != name) first += grid_.row_length;
    return first;
  }

  FirstStart make_first_start(std::size_t index) const {
    if (partitions_.empty()) return {};
    return [this, &labels = partitions_[index % grid_.row_length]](EmDriver& driver) {
      if (labels.empty()) return make_failed_fit(Status::kTooFewRows);
      return subset_ ? driver.run_from_subset(*subset_, labels)
                     : driver.run_from_memberships(make_label_source(labels));
    };
  }

  void fit_candidate(std::size_t index) {
    ModelFit& candidate = grid_.candidates[index];
    const std::size_t component_count = get_component_count(index);
    if (component_count > data_.get_row_count()) return;
    SearchResult result = search_optimum({x_, data_, candidate.model, component_count},
                                         options_.search, seed_, make_first_start(index));
    Fit& fit = result.fit;
    candidate.status = fit.status;
    if (!fit.is_fitted()) return;

    candidate.log_likelihood = fit.log_likelihood;
    candidate.bic =
        2 * fit.log_likelihood - static_cast<double>(candidate.parameter_count) *
                                     std::log(data_.get_total_weight());
    candidate.converged = fit.converged;
    candidate.completed_count = result.completed_count;
    candidate.replication_count = result.replication_count;
    candidate.reports_extra_step =
        options_.search.start_count == 1 && result.is_first_start && !data_.has_items() &&
        needs_extra_step(fit, candidate.model, data_.get_total_weight(),
                         subset_.has_value());
    if (!result.is_first_start) sort_components(fit.parameters);
    candidate.classification = classify_rows(data_, fit.parameters);
    drop_derived_matrices(fit.parameters);
    candidate.trace = std::move(fit.trace);
    candidate.parameters = std::move(fit.parameters);
    candidate.previous = std::move(fit.previous);
  }

  MatrixView x_;
  const Data& data_;
  const GridOptions& options_;
  std::uint64_t seed_;
  std::optional<Data> subset_;
  std::vector<Indices> partitions_;  // empty if every start is random
  MixtureGrid grid_;
};

bool needs_subset(std::size_t row_count, const GridOptions& options, bool has_labels) {
  return options.uses_mclust_start() && !has_labels && row_count > kStartRows;
}

bool needs_seed(const GridOptions& options, bool has_labels) {
  return options.search.start_count > 1 || !(options.uses_mclust_start() || has_labels);
}

}  // namespace

double estimate_memory(std::size_t row_count, std::size_t col_count,
                       const GridOptions& options, std::size_t worker_count) {
  // Row weights and indices, labels, and the keys and hashes that find equal patterns.
  constexpr double kValuesPerRow = 8;
  // The E step's sums by lane, and the moments and parameters with their extrapolations.
  constexpr double kMatricesPerComponent = 24;
  const Indices& counts = options.component_counts;
  const ColumnSummary summary = assign_column_types(col_count, options.level_counts);
  const auto p = static_cast<double>(summary.continuous_columns.size());
  const auto max_count = static_cast<double>(counts.empty() ? 1 : counts.back());
  double matrix_count = 0;
  for (const Model model : options.models) {
    if (!model.is_full()) continue;
    if (matrix_count == 0) {
      matrix_count =
          kMatricesPerComponent * static_cast<double>(worker_count) * max_count;
    }
    // Every candidate keeps its matrices, and the host makes a copy of them.
    matrix_count +=
        2 * static_cast<double>(
                model.axes == Constraint::kVarying
                    ? std::accumulate(counts.begin(), counts.end(), std::size_t{0})
                    : counts.size());
  }
  const double bytes_per_row =
      sizeof(double) * (p + max_count + kValuesPerRow) +
      static_cast<double>(sizeof(std::uint16_t) * summary.items.size());
  return static_cast<double>(row_count) * bytes_per_row +
         sizeof(double) * matrix_count * p * p;
}

bool needs_draws(std::size_t row_count, const GridOptions& options, bool has_labels) {
  return needs_subset(row_count, options, has_labels) || needs_seed(options, has_labels);
}

GridDraws draw_grid(Random& random, std::size_t row_count, const GridOptions& options,
                    bool has_labels) {
  GridDraws draws;
  if (needs_subset(row_count, options, has_labels)) {
    draws.subset = sample_distinct(random, row_count, kStartRows);
  }
  if (needs_seed(options, has_labels)) draws.seed = draw_seed(random);
  return draws;
}

std::optional<std::size_t> MixtureGrid::find_best(std::size_t count_index) const {
  std::optional<std::size_t> best;
  for (std::size_t index = count_index; index < candidates.size(); index += row_length) {
    const ModelFit& candidate = candidates[index];
    if (candidate.status != Status::kFitted) continue;
    if (!best || candidate.bic > candidates[*best].bic ||
        (candidate.bic == candidates[*best].bic &&
         candidate.model.get_name() < candidates[*best].model.get_name())) {
      best = index;
    }
  }
  return best;
}

std::optional<std::size_t> MixtureGrid::find_best() const {
  std::optional<std::size_t> best;
  for (std::size_t count_index = 0; count_index < row_length; ++count_index) {
    const std::optional<std::size_t> index = find_best(count_index);
    if (index && (!best || candidates[*index].bic > candidates[*best].bic)) best = index;
  }
  return best;
}

Data make_fitting_data(MatrixView x, const GridOptions& options) {
  ColumnSummary summary = summarise_columns(x, options.level_counts);
  RowSelection selection = select_fitting_rows(x, summary, options.weights);
  return {x, std::move(summary), std::move(selection)};
}

MixtureGrid fit_grid(MatrixView x, const Data& data, const GridOptions& options,
                     const GridDraws& draws, const GridStart& start) {
  return GridFitter(x, data, options, draws, start).fit_all();
}

}  // namespace steady::mixture
