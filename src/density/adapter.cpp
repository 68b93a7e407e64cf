// A sample has fewer points per volume than its population. `min_points` is reduced in
// proportion, so that it represents the same density.
#include "density/adapter.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "adapter/sample_distances.h"

namespace steady::resample {

namespace {

// A point always counts itself, so `own_weight` is not scaled.
double scale_min_points(double min_points, double own_weight, const Sample& sample) {
  const double fraction = sample.get_sampling_fraction();
  if (min_points <= own_weight || fraction == 1) return min_points;
  return own_weight + (min_points - own_weight) * fraction;
}

class DensityMethod : public Method {
 protected:
  explicit DensityMethod(const MethodSetup& setup)
      : population_(setup.population),
        distances_(population_, population_.has_features() ? 0 : setup.reuse_count) {}

  PointSet make_point_set(Sample& sample) const {
    if (!population_.has_features()) return PointSet(distances_.make_distances(sample));
    return {sample.get_values(), population_.metric};
  }

 private:
  Population population_;
  SampleDistances distances_;
};

class DbscanMethod final : public DensityMethod {
 public:
  DbscanMethod(const MethodSetup& setup, const DbscanOptions& options)
      : DensityMethod(setup), options_(options) {
    if (options.weights == nullptr) return;
    weights_.assign(options.weights, options.weights + setup.population.size);
    options_.weights = nullptr;
    mean_weight_ = std::accumulate(weights_.begin(), weights_.end(), 0.0) /
                   static_cast<double>(weights_.size());
  }

  FitTask plan_fit(Sample& sample, Random&) const override {
    return [this, &sample] { return std::vector<Clustering>{fit_sample(sample)}; };
  }

 private:
  Clustering fit_sample(Sample& sample) const {
    DbscanOptions options = options_;
    options.min_points = scale_min_points(options_.min_points, mean_weight_, sample);
    std::vector<double> weights;
    if (!weights_.empty()) {
      for (const std::size_t row : sample.get_rows()) {
        weights.push_back(row == kNoRow ? mean_weight_ : weights_[row]);
      }
      options.weights = weights.data();
    } else {
      options.min_points = std::ceil(options.min_points);
    }
    return {fit_dbscan(make_point_set(sample), {options}).front().labels, {}};
  }

  DbscanOptions options_;
  std::vector<double> weights_;
  double mean_weight_ = 1;
};

class HdbscanMethod final : public DensityMethod {
 public:
  HdbscanMethod(const MethodSetup& setup, const HdbscanOptions& options)
      : DensityMethod(setup), options_(options) {}

  FitTask plan_fit(Sample& sample, Random&) const override {
    return [this, &sample] { return std::vector<Clustering>{fit_sample(sample)}; };
  }

 private:
  Clustering fit_sample(Sample& sample) const {
    HdbscanOptions options = options_;
    options.min_points = std::max<std::size_t>(
        std::lround(scale_min_points(static_cast<double>(options.min_points), 1, sample)),
        2);
    if (options.min_points > sample.size()) {
      return make_failure("There are fewer rows than `minPts`.");
    }
    return {fit_hdbscan(make_point_set(sample), options).labels, {}};
  }

  HdbscanOptions options_;
};

}  // namespace

std::unique_ptr<Method> make_dbscan_adapter(const MethodSetup& setup,
                                            const DbscanOptions& options) {
  return std::make_unique<DbscanMethod>(setup, options);
}

std::unique_ptr<Method> make_hdbscan_adapter(const MethodSetup& setup,
                                             const HdbscanOptions& options) {
  return std::make_unique<HdbscanMethod>(setup, options);
}

}  // namespace steady::resample
