#include "medoids/adapter.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "adapter/sample_distances.h"
#include "medoids/medoid_search.h"
#include "medoids/pam.h"
#include "support/error.h"

namespace steady::resample {

namespace {

// One distance table and one BUILD per sample serve every k.
class MedoidMethod final : public Method {
 public:
  MedoidMethod(const MethodSetup& setup, const PamOptions& options)
      : k_values_(setup.k_values),
        options_(options),
        distances_(setup.population, setup.reuse_count) {}

  FitTask plan_fit(Sample& sample, Random& random) const override {
    std::vector<std::vector<Indices>> draws;
    for (const std::size_t k : k_values_) {
      if (k < sample.size())
        draws.push_back(draw_pam_starts(random, sample.size(), k, options_));
    }
    return [this, &sample, draws = std::move(draws)] {
      return fit_each_k(*distances_.make_distances(sample), draws);
    };
  }

 private:
  // `draws` has an entry, possibly empty, for each k below the point count.
  std::vector<Clustering> fit_each_k(
      const Distances& distances, const std::vector<std::vector<Indices>>& draws) const {
    std::vector<Clustering> clusterings(k_values_.size(), make_too_few_rows_failure());
    if (draws.empty()) return clusterings;
    std::optional<DistanceTable> table;
    if (options_.variant != PamVariant::kSampled) table.emplace(distances);
    const bool is_build_start = table && options_.start_count == 0;
    const Indices build_result =
        is_build_start ? build_medoids(*table, k_values_[draws.size() - 1]) : Indices();
    for (std::size_t i = 0; i < draws.size(); ++i) {
      const std::vector<Indices> starts =
          is_build_start ? std::vector<Indices>{compose_indices(
                               build_result, make_index_sequence(k_values_[i]))}
                         : draws[i];
      try {
        PamFit fit = table ? fit_pam(*table, starts, options_.variant, is_build_start)
                           : fit_sampled_pam(distances, k_values_[i], starts);
        clusterings[i] = {std::move(fit.labels), {}};
      } catch (const Error& error) {
        clusterings[i] = make_failure(error.what());
      }
    }
    return clusterings;
  }

  Indices k_values_;
  PamOptions options_;
  SampleDistances distances_;
};

}  // namespace

std::unique_ptr<Method> make_pam_adapter(const MethodSetup& setup,
                                         const PamOptions& options) {
  return std::make_unique<MedoidMethod>(setup, options);
}

}  // namespace steady::resample
