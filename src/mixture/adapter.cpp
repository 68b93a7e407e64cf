#include "mixture/adapter.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace steady::resample {

namespace {

struct GridPlan {
  mixture::GridOptions options;
  mixture::GridDraws draws;
};

Clustering make_clustering(const mixture::Data& data, mixture::MixtureGrid& grid,
                           std::optional<std::size_t> index) {
  if (!index) return make_failure("No mixture model could be fitted.");
  mixture::ModelFit& candidate = grid.candidates[*index];
  restore_derived_matrices(candidate.parameters);
  Indices classes(data.get_row_count());
  classify_rows(data, candidate.parameters, {nullptr, nullptr, classes.data(), nullptr});
  Clustering clustering{std::vector<int>(classes.size()), {}, candidate.converged};
  for (std::size_t i = 0; i < classes.size(); ++i) {
    clustering.labels[i] = static_cast<int>(classes[i] + 1);
  }
  return clustering;
}

class MixtureMethod final : public Method {
 public:
  MixtureMethod(const MethodSetup& setup, mixture::GridOptions options)
      : k_values_(setup.k_values), options_(std::move(options)) {}

  FitTask plan_fit(Sample& sample, Random& random) const override {
    const mixture::GridOptions options = select_options(sample);
    std::vector<GridPlan> plans;
    for (Indices& counts : partition_component_counts(sample.size(), options)) {
      GridPlan& plan = plans.emplace_back(GridPlan{options, {}});
      plan.options.component_counts = std::move(counts);
      plan.draws = mixture::draw_grid(random, sample.size(), plan.options);
    }
    return [this, &sample, plans = std::move(plans)] {
      return fit_sample(sample.get_values(), plans);
    };
  }

 private:
  bool chooses_k() const { return k_values_.front() == 0; }

  mixture::GridOptions select_options(const Sample& sample) const {
    mixture::GridOptions options = options_;
    if (!options.level_counts.empty() && !sample.get_cols().empty()) {
      options.level_counts = compose_indices(options_.level_counts, sample.get_cols());
    }
    if (options.weights.empty()) return options;
    options.weights.clear();
    for (const std::size_t row : sample.get_rows()) {
      options.weights.push_back(row == kNoRow ? 1 : options_.weights[row]);
    }
    return options;
  }

  // All values of k share one grid, unless a direct fit of each would make its own draws.
  std::vector<Indices> partition_component_counts(
      std::size_t row_count, const mixture::GridOptions& options) const {
    const bool is_shared = chooses_k() || !needs_draws(row_count, options, false);
    std::vector<Indices> grids;
    for (const std::size_t k : chooses_k() ? options.component_counts : k_values_) {
      if (k > row_count) break;
      if (grids.empty() || !is_shared) grids.emplace_back();
      grids.back().push_back(k);
    }
    return grids;
  }

  std::vector<Clustering> fit_sample(MatrixView x,
                                     const std::vector<GridPlan>& plans) const {
    std::vector<Clustering> clusterings;
    if (!plans.empty()) {
      const mixture::Values& weights = plans.front().options.weights;
      if (!weights.empty() && *std::max_element(weights.begin(), weights.end()) == 0) {
        return {k_values_.size(), make_failure("Every sampled row has the weight 0.")};
      }
      const mixture::Data data = make_fitting_data(x, plans.front().options);
      std::optional<mixture::Data> all_rows;
      if (data.is_weighted()) all_rows.emplace(x, data.get_summary());
      const mixture::Data& rows = all_rows ? *all_rows : data;
      for (const GridPlan& plan : plans) {
        mixture::MixtureGrid grid = mixture::fit_grid(x, data, plan.options, plan.draws);
        if (chooses_k()) return {make_clustering(rows, grid, grid.find_best())};
        for (std::size_t index = 0; index < grid.row_length; ++index) {
          clusterings.push_back(make_clustering(rows, grid, grid.find_best(index)));
        }
      }
    }
    clusterings.resize(k_values_.size(), make_too_few_rows_failure());
    return clusterings;
  }

  Indices k_values_;
  mixture::GridOptions options_;
};

}  // namespace

std::unique_ptr<Method> make_mixture_adapter(const MethodSetup& setup,
                                             const mixture::GridOptions& options) {
  return std::make_unique<MixtureMethod>(setup, options);
}

}  // namespace steady::resample
