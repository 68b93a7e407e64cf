// The EM driver of every mixture: any model and column types, with or without weights, a
// prior or missing values.
#pragma once

#include <cstddef>
#include <optional>

#include "mixture/data.h"
#include "mixture/expectation.h"
#include "mixture/model.h"
#include "mixture/prior.h"
#include "support/constants.h"

namespace steady::mixture {

class Maximisation;

struct EmOptions {
  // EM stops once the log-likelihood L changes by at most tolerance * (1 + |L|).
  double tolerance = 1e-5;
  std::size_t max_iterations = 10000;
  std::optional<PriorSettings> prior;
  bool keep_previous = false;
  // Extrapolate after every two iterations. Requires an empty `prior`.
  bool accelerate = false;
};

struct Fit {
  Status status = Status::kFitted;
  double log_likelihood = kUndefined;
  bool converged = false;
  Values trace;           // the log-likelihood after each iteration
  Parameters parameters;  // at `log_likelihood`
  Moments moments;        // under the memberships that `parameters` give
  Parameters previous;    // of the preceding iteration, if EmOptions::keep_previous

  bool is_fitted() const { return status == Status::kFitted; }
};

inline Fit make_failed_fit(Status status) {
  Fit fit;
  fit.status = status;
  return fit;
}

class EmDriver {
 public:
  // `data` and `options` must outlive the driver.
  EmDriver(const Data& data, Model model, std::size_t component_count,
           const EmOptions& options);

  // `parameters`, if not null, gives the initial expectations of missing values.
  Fit run_from_memberships(const MembershipSource& source,
                           const Parameters* parameters = nullptr);
  Fit run_from_parameters(const Parameters& parameters);
  // Starts from the parameters that `labels` give on the rows of `subset`.
  Fit run_from_subset(const Data& subset, const Indices& labels);

  // The parameters after one more M step, or `parameters` if that step fails.
  Parameters apply_extra_step(const Parameters& parameters);

 private:
  Fit iterate(Moments moments);
  // One M step and one E step, which update `moments` and `log_likelihood`.
  Status run_iteration(Maximisation& maximisation, Moments& moments,
                       double& log_likelihood);
  Maximisation make_maximisation(const Data& data, StepContext step) const;

  const Data& data_;
  Model model_;
  std::size_t component_count_;
  const EmOptions& options_;
  Expectation expectation_;
};

}  // namespace steady::mixture
