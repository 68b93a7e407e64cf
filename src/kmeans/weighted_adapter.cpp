#include "kmeans/weighted_adapter.h"

#include <utility>

#include "kmeans/weighted.h"

namespace steady::resample {

namespace {

class WeightedKmeansMethod final : public Method {
 public:
  WeightedKmeansMethod(const MethodSetup& setup, const kmeans::KmeansOptions& options,
                       std::vector<double> weights)
      : k_values_(setup.k_values), options_(options), weights_(std::move(weights)) {}

  FitTask plan_fit(Sample& sample, Random& random) const override {
    std::vector<double> weights;
    for (const std::size_t row : sample.get_rows()) {
      weights.push_back(row == kNoRow ? 1 : weights_[row]);
    }
    auto rows = std::make_shared<kmeans::WeightedRows>(sample.get_values(), weights);
    std::vector<kmeans::StartDraws> draws;
    if (!rows->get_weights().empty()) {
      const kmeans::StartSampler sampler(rows->get_values());
      for (const std::size_t k : k_values_) {
        if (k > sampler.get_distinct_count()) break;
        draws.push_back(sampler.draw_starts(random, k, options_));
      }
    }
    return [this, rows = std::move(rows), draws = std::move(draws)] {
      std::vector<Clustering> clusterings;
      if (!draws.empty()) clusterings = fit_each_k(*rows, draws);
      clusterings.resize(k_values_.size(), make_too_few_rows_failure());
      return clusterings;
    };
  }

 private:
  std::vector<Clustering> fit_each_k(const kmeans::WeightedRows& rows,
                                     const std::vector<kmeans::StartDraws>& draws) const {
    const kmeans::KmeansData data(rows.get_values());
    std::vector<Clustering> clusterings;
    for (const kmeans::StartDraws& starts : draws) {
      kmeans::KmeansFit best =
          kmeans::fit_best_weighted_start(data, rows.get_weights(), starts, options_);
      rows.label_all_rows(best);
      for (kmeans::Label& label : best.labels) ++label;
      clusterings.push_back(
          {std::move(best.labels), {}, best.iterations <= options_.max_iterations});
    }
    return clusterings;
  }

  Indices k_values_;
  kmeans::KmeansOptions options_;
  std::vector<double> weights_;
};

}  // namespace

std::unique_ptr<Method> make_weighted_kmeans_adapter(const MethodSetup& setup,
                                                     const kmeans::KmeansOptions& options,
                                                     const std::vector<double>& weights) {
  return std::make_unique<WeightedKmeansMethod>(setup, options, weights);
}

}  // namespace steady::resample
