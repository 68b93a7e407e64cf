#include "kmeans/adapter.h"

#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "kmeans/gram_matrix.h"
#include "kmeans/gram_start_filter.h"
#include "kmeans/kmeans.h"
#include "support/equal_rows.h"

namespace steady::resample {

namespace {

class KmeansMethod final : public Method {
 public:
  KmeansMethod(const MethodSetup& setup, const kmeans::KmeansOptions& options)
      : k_values_(setup.k_values),
        options_(options),
        row_ids_(find_first_equal_rows(setup.population.x)) {
    if (is_gram_profitable(setup.population.x, setup.reuse_count)) {
      population_gram_.emplace(setup.population.x);
    }
  }

  FitTask plan_fit(Sample& sample, Random& random) const override {
    const kmeans::StartSampler sampler(sample.has_original_rows()
                                           ? compose_indices(row_ids_, sample.get_rows())
                                           : find_first_equal_rows(sample.get_values()));
    std::vector<kmeans::StartDraws> draws;
    for (const std::size_t k : k_values_) {
      if (k > sampler.get_distinct_count()) break;
      draws.push_back(sampler.draw_starts(random, k, options_));
    }
    return
        [this, &sample, draws = std::move(draws)] { return fit_sample(sample, draws); };
  }

 private:
  bool is_gram_profitable(MatrixView x, std::size_t sample_count) const {
    return kmeans::GramMatrix::is_profitable(
        x.row_count, x.col_count, options_,
        sample_count * k_values_.size() * options_.start_count);
  }

  std::optional<kmeans::GramMatrix> make_sample_gram(Sample& sample) const {
    if (population_gram_ && sample.has_original_rows()) {
      return kmeans::GramMatrix(*population_gram_, sample.get_rows());
    }
    if (!is_gram_profitable(sample.get_values(), 1)) return std::nullopt;
    return kmeans::GramMatrix(sample.get_values());
  }

  std::vector<Clustering> fit_sample(Sample& sample,
                                     const std::vector<kmeans::StartDraws>& draws) const {
    const std::optional<kmeans::GramMatrix> gram = make_sample_gram(sample);
    std::optional<kmeans::KmeansData> data;
    std::vector<Clustering> clusterings;
    for (const kmeans::StartDraws& starts : draws) {
      std::variant<kmeans::StartResult, kmeans::StartDraws> outcome =
          gram ? kmeans::filter_starts(*gram, starts, options_.max_iterations) : starts;
      if (const auto* const remaining = std::get_if<kmeans::StartDraws>(&outcome)) {
        if (!data) data.emplace(sample.get_values());
        kmeans::KmeansFit fit = kmeans::fit_best_start(*data, *remaining, options_);
        outcome = kmeans::StartResult{std::move(fit.labels), fit.iterations};
      }
      const auto& best = std::get<kmeans::StartResult>(outcome);
      Clustering& clustering = clusterings.emplace_back();
      clustering.labels.assign(best.labels.begin(), best.labels.end());
      for (int& label : clustering.labels) ++label;
      clustering.converged = best.iterations <= options_.max_iterations;
    }
    clusterings.resize(k_values_.size(), make_too_few_rows_failure());
    return clusterings;
  }

  Indices k_values_;
  kmeans::KmeansOptions options_;
  Indices row_ids_;
  std::optional<kmeans::GramMatrix> population_gram_;
};

}  // namespace

std::unique_ptr<Method> make_kmeans_adapter(const MethodSetup& setup,
                                            const kmeans::KmeansOptions& options) {
  return std::make_unique<KmeansMethod>(setup, options);
}

}  // namespace steady::resample
