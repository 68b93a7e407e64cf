// Samples drawn by a scheme, clustered by a method, and passed to an analysis.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "adapter/method.h"
#include "adapter/sample.h"
#include "resample/schemes.h"
#include "support/random.h"

namespace steady::resample {

struct ClusteredSample {
  Sample sample;
  std::vector<Clustering> clusterings;  // one for each k
};

// Receives one replicate's samples, on any thread.
using Analysis =
    std::function<void(std::size_t replicate, std::vector<ClusteredSample>& samples)>;

struct Failure {
  std::size_t replicate;
  std::size_t k_index;
  std::string reason;
};

// The failures and convergence warnings to report to the user.
struct RunDiagnostics {
  std::vector<Failure> failures;  // in order, and at most one for a replicate and a k
  std::size_t unconverged = 0;
};

struct Experiment {
  Population population;
  Scheme scheme;
  const Method* method = nullptr;
  std::size_t k_count = 1;
  std::size_t replicates = 0;
  // Only advances the generator past the replicates, which another process runs.
  bool draws_only = false;

  // Each replicate draws and clusters `samples` samples in turn.
  RunDiagnostics run(const char* label, Random& random, const Analysis& analyse,
                     std::size_t samples = 1) const;
};

}  // namespace steady::resample
