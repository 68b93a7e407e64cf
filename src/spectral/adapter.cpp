#include "spectral/adapter.h"

#include <utility>
#include <vector>

#include "adapter/graph_method.h"
#include "spectral/spectral.h"

namespace steady::resample {

namespace {

class SpectralMethod final : public GraphMethod {
 public:
  SpectralMethod(const MethodSetup& setup, const SpectralMethodOptions& options)
      : GraphMethod(setup, options.neighbour_count), start_count_(options.start_count) {}

  FitTask plan_fit(Sample& sample, Random& random) const override {
    std::vector<kmeans::StartDraws> draws;
    for (const std::size_t k : get_k_values()) {
      draws.push_back(spectral::draw_starts(random, sample.size(), k, start_count_));
    }
    return
        [this, &sample, draws = std::move(draws)] { return fit_sample(sample, draws); };
  }

 private:
  std::vector<Clustering> fit_sample(Sample& sample,
                                     const std::vector<kmeans::StartDraws>& draws) const {
    // The dimension is that of a direct fit at the largest k.
    const spectral::Embedding embedding = spectral::compute_embedding(
        find_sample_neighbours(sample), get_k_values().back() + 1);
    const auto make_distances = [&] { return get_distances().make_distances(sample); };
    return fit_each_k([&](std::size_t i) {
      return spectral::cluster_embedding(embedding, draws[i], make_distances);
    });
  }

  std::size_t start_count_;
};

}  // namespace

std::unique_ptr<Method> make_spectral_adapter(const MethodSetup& setup,
                                              const SpectralMethodOptions& options) {
  return std::make_unique<SpectralMethod>(setup, options);
}

}  // namespace steady::resample
