#include "mixture/prior.h"

#include <cmath>

namespace steady::mixture {

// Table 2 of the paper gives the posterior modes. mclust departs from it for several
// models, and the departures are followed here, since they decide its answers.
namespace {

double count_prior_rows(const std::string& model, double p, double component_count,
                        double dof, bool shrinks, StepContext step) {
  const double per_mean = shrinks ? 1 : 0;
  const bool is_standalone = step == StepContext::kStandalone;
  if (model == "EII")
    return (dof + 2) / p + component_count * (is_standalone ? per_mean : 1);
  if (model == "VII") return (dof + 2) / p + (is_standalone || p > 1 ? per_mean : 1);
  if (model == "EEI" || model == "EVI") {
    return is_standalone ? dof + 2 + component_count * per_mean : dof + 1 + per_mean;
  }
  if (model == "VEI") return (dof + 2 + per_mean) / p;
  if (model == "VVI") return dof + 2 + per_mean;
  if (model == "EEE") return dof + p + 1 + component_count * per_mean;
  if (model == "EEV") return dof + p + 1 + per_mean;
  if (model == "VVV") return dof + p + 1 + (is_standalone ? per_mean : 1);
  return 0;
}

}  // namespace

Prior::Prior(const PriorSettings& settings, const Data& data, Model model,
             std::size_t component_count, StepContext step)
    : model_(model),
      shrinkage_(model.get_name() == "EEV" && step == StepContext::kStandalone
                     ? 0
                     : settings.shrinkage) {
  const auto p = static_cast<double>(data.get_continuous_count());
  prior_row_count_ =
      count_prior_rows(model.get_name(), p, static_cast<double>(component_count),
                       settings.dof.value_or(p + 2), shrinkage_ > 0, step);
  Moments all;
  Expectation(data, 1, model.is_full())
      .compute_initial_moments(make_single_component_source(), all);
  mean_ = all.means;
  for (std::size_t j = 0; j < settings.mean.size(); ++j) {
    mean_[j] = settings.mean[j] - data.get_summary().centre[j];
  }
  set_scale(settings, all, static_cast<double>(component_count));
}

void Prior::set_scale(const PriorSettings& settings, const Moments& all,
                      double component_count) {
  const std::size_t p = mean_.size();
  const auto columns = static_cast<double>(p);
  const double row_count = all.counts[0];
  // A pooled scatter takes the prior's once, not once for each component.
  const std::string name = model_.get_name();
  double fraction =
      name == "EII" || name == "EEI" || name == "EEE" ? 1 / component_count : 1;
  if (name == "EII" && p > 1) fraction = 0;
  const double default_factor =
      fraction * std::pow(component_count, -2 / columns) / (row_count - 1);
  const bool has_scale_matrix = settings.scale.size() > 1;

  if (model_.is_full()) {
    scale_ = SquareMatrix(p);
    for (std::size_t a = 0; a < p; ++a) {
      for (std::size_t b = 0; b < p; ++b) {
        if (has_scale_matrix) {
          scale_(a, b) = fraction * settings.scale[a * p + b];
        } else if (!settings.scale.empty()) {
          scale_(a, b) = a == b ? fraction * settings.scale[0] : 0;
        } else if (a == b || row_count > columns) {
          scale_(a, b) = default_factor * all.scatters[0](a, b);
        }
      }
    }
    return;
  }
  for (std::size_t j = 0; j < p; ++j) {
    spherical_scale_ +=
        settings.scale.empty()
            ? default_factor * all.squares[j]
            : fraction * settings.scale[has_scale_matrix ? j * (p + 1) : 0];
  }
  spherical_scale_ /= model_.shape == Constraint::kIdentity ? columns * columns : columns;
}

void Prior::apply_to_moments(Moments& moments) const {
  const std::size_t p = mean_.size();
  const bool shrinks_means = model_.get_name() != "EEI";
  for (std::size_t k = 0; k < moments.counts.size(); ++k) {
    double* const mean = &moments.means[k * p];
    const double shrinkage_factor = shrinkage_ / (moments.counts[k] + shrinkage_);
    const double weight = shrinkage_factor * moments.counts[k];
    for (std::size_t a = 0; a < p; ++a) {
      const double weighted = weight * (mean[a] - mean_[a]);
      double& square = moments.squares[k * p + a];
      if (model_.is_full()) {
        for (std::size_t b = 0; b < p; ++b) {
          moments.scatters[k](a, b) += scale_(a, b) + weighted * (mean[b] - mean_[b]);
        }
        square = moments.scatters[k](a, a);
      } else {
        square += spherical_scale_ + weighted * (mean[a] - mean_[a]);
      }
    }
    for (std::size_t a = 0; a < p && shrinks_means; ++a)
      mean[a] += shrinkage_factor * (mean_[a] - mean[a]);
  }
}

}  // namespace steady::mixture
