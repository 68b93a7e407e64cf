// The interface through which the resampling driver runs a clustering method. Each method
// implements it in <method>/adapter.cpp, and its binding file registers the factory: see
// bindings/method_registry.h.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "adapter/sample.h"
#include "support/matrix.h"
#include "support/random.h"

namespace steady::resample {

struct Clustering {
  std::vector<int> labels;  // 1-based, 0 for noise; empty if the fit failed
  std::string failure;      // the message shown to the user if the fit failed
  bool converged = true;

  bool has_failed() const { return labels.empty(); }
};

inline Clustering make_failure(std::string message) { return {{}, std::move(message)}; }

// The failure that a method reports when k exceeds the distinct row count.
inline Clustering make_too_few_rows_failure() {
  return make_failure("There are fewer distinct rows than clusters.");
}

// Returns one clustering for each value of MethodSetup::k_values.
using FitTask = std::function<std::vector<Clustering>()>;

class Method {
 public:
  virtual ~Method() = default;

  // Runs on the host thread and makes the random draws for each k in order. The returned
  // task runs on any thread while `sample` is alive. If the task throws a steady::Error,
  // the sample is reported as failed at every k.
  virtual FitTask plan_fit(Sample& sample, Random& random) const = 0;

  // True if plan_fit() does the fitting itself, so the tasks need no worker threads.
  virtual bool fits_on_host() const { return false; }
};

// The method-independent inputs of an adapter. Its typed options are passed separately.
struct MethodSetup {
  Population population;
  Indices k_values;  // ascending; {0} lets the method choose the cluster count
  // The number of samples of original rows to be fitted, for deciding what to cache.
  std::size_t reuse_count = 0;
};

}  // namespace steady::resample
