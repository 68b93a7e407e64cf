#include "mixture/em.h"

#include <cmath>
#include <utility>

#include "mixture/extrapolation.h"
#include "mixture/maximisation.h"
#include "support/constants.h"

namespace steady::mixture {

EmDriver::EmDriver(const Data& data, Model model, std::size_t component_count,
                   const EmOptions& options)
    : data_(data),
      model_(model.simplify(component_count)),
      component_count_(component_count),
      options_(options),
      expectation_(data, component_count, model.is_full()) {}

Maximisation EmDriver::make_maximisation(const Data& data, StepContext step) const {
  return {data, model_, component_count_, options_.prior ? &*options_.prior : nullptr,
          step};
}

Fit EmDriver::run_from_memberships(const MembershipSource& source,
                                   const Parameters* parameters) {
  Moments moments;
  expectation_.compute_initial_moments(source, moments, parameters);
  return iterate(std::move(moments));
}

Fit EmDriver::run_from_parameters(const Parameters& parameters) {
  Moments moments;
  expectation_.run_step(parameters, moments);
  return iterate(std::move(moments));
}

Fit EmDriver::run_from_subset(const Data& subset, const Indices& labels) {
  Moments moments;
  Expectation(subset, component_count_, model_.is_full())
      .compute_initial_moments(make_label_source(labels), moments);
  Maximisation maximisation = make_maximisation(subset, StepContext::kStandalone);
  const Status status = maximisation.run_step(moments);
  return status == Status::kFitted ? run_from_parameters(maximisation.get_parameters())
                                   : make_failed_fit(status);
}

Status EmDriver::run_iteration(Maximisation& maximisation, Moments& moments,
                               double& log_likelihood) {
  const Status status = maximisation.run_step(moments);
  if (status != Status::kFitted) return status;
  log_likelihood = expectation_.run_step(maximisation.get_parameters(), moments);
  return std::isfinite(log_likelihood) ? Status::kFitted : Status::kSingular;
}

Fit EmDriver::iterate(Moments moments) {
  Maximisation maximisation = make_maximisation(
      data_, component_count_ == 1 ? StepContext::kStandalone : StepContext::kWithinEm);
  const bool has_closed_form = component_count_ == 1 && data_.is_complete();
  const bool accelerate = options_.accelerate && !has_closed_form;
  Extrapolation extrapolation(data_.get_summary().variances);
  std::optional<Maximisation> trial;
  Fit fit;
  double previous = kInfinity;
  while (!fit.converged && fit.trace.size() < options_.max_iterations) {
    if (options_.keep_previous && !fit.trace.empty()) {
      fit.previous = maximisation.get_parameters();
    }
    if (accelerate) extrapolation.record_iterate(moments);
    fit.status = run_iteration(maximisation, moments, fit.log_likelihood);
    if (!fit.is_fitted()) return make_failed_fit(fit.status);
    fit.trace.push_back(fit.log_likelihood);
    if (accelerate) {
      // Convergence is tested once per cycle of two iterations and an extrapolation.
      if (!extrapolation.is_ready()) continue;
      Moments& proposal = extrapolation.propose_moments(moments);
      trial = maximisation;
      double proposed = kUndefined;
      if (run_iteration(*trial, proposal, proposed) == Status::kFitted &&
          proposed >= fit.log_likelihood) {
        std::swap(maximisation, *trial);
        std::swap(moments, proposal);
        fit.trace.back() = fit.log_likelihood = proposed;
      } else {
        extrapolation.reduce_step_limit();
      }
    }
    fit.converged =
        has_closed_form || std::fabs(fit.log_likelihood - previous) <=
                               options_.tolerance * (1 + std::fabs(fit.log_likelihood));
    previous = fit.log_likelihood;
  }
  fit.parameters = maximisation.get_parameters();
  fit.moments = std::move(moments);
  return fit;
}

Parameters EmDriver::apply_extra_step(const Parameters& parameters) {
  Moments moments;
  expectation_.run_step(parameters, moments);
  Maximisation maximisation = make_maximisation(data_, StepContext::kStandalone);
  return maximisation.run_step(moments) == Status::kFitted ? maximisation.get_parameters()
                                                           : parameters;
}

}  // namespace steady::mixture
