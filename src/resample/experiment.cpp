#include "resample/experiment.h"

#include <algorithm>
#include <memory>
#include <mutex>
#include <tuple>
#include <utility>

#include "resample/driver.h"
#include "support/error.h"
#include "support/job.h"

namespace steady::resample {

namespace {

struct Replicate {
  std::vector<ClusteredSample> samples;
  std::vector<FitTask> fit_tasks;
};

std::vector<Clustering> run_fit_task(const FitTask& fit_task, std::size_t k_count) {
  try {
    return fit_task();
  } catch (const Error& error) {
    // A memory error is not reproducible, so it must not become part of a result.
    if (std::string(error.get_kind()) == "memory") throw;
    return {k_count, make_failure(error.what())};
  }
}

class DiagnosticsLog {
 public:
  void record_replicate(std::size_t replicate,
                        const std::vector<ClusteredSample>& samples) {
    const std::lock_guard<std::mutex> lock(mutex_);
    for (std::size_t k = 0; k < samples.front().clusterings.size(); ++k) {
      for (const ClusteredSample& sample : samples) {
        const Clustering& clustering = sample.clusterings[k];
        if (!clustering.converged) ++diagnostics_.unconverged;
        if (!clustering.has_failed()) continue;
        diagnostics_.failures.push_back({replicate, k, clustering.failure});
        break;
      }
    }
  }

  RunDiagnostics extract_diagnostics() {
    std::sort(diagnostics_.failures.begin(), diagnostics_.failures.end(),
              [](const Failure& a, const Failure& b) {
                return std::tie(a.replicate, a.k_index) <
                       std::tie(b.replicate, b.k_index);
              });
    return std::move(diagnostics_);
  }

 private:
  std::mutex mutex_;
  RunDiagnostics diagnostics_;
};

}  // namespace

RunDiagnostics Experiment::run(const char* label, Random& random, const Analysis& analyse,
                               std::size_t samples) const {
  DiagnosticsLog log;
  const Draw draw = [&](std::size_t index) {
    const auto replicate = std::make_shared<Replicate>();
    // Fit tasks refer to their samples, which therefore must not move.
    replicate->samples.reserve(samples);
    for (std::size_t i = 0; i < samples; ++i) {
      replicate->samples.push_back({scheme(random), {}});
      replicate->fit_tasks.push_back(
          method->plan_fit(replicate->samples[i].sample, random));
    }
    return [&, index, replicate] {
      for (std::size_t i = 0; i < samples; ++i) {
        replicate->samples[i].clusterings =
            run_fit_task(replicate->fit_tasks[i], k_count);
      }
      log.record_replicate(index, replicate->samples);
      analyse(index, replicate->samples);
    };
  };

  if (draws_only || method->fits_on_host()) {
    Progress progress(label, replicates);
    for (std::size_t index = 0; index < replicates; ++index) {
      check_interrupt();
      const std::function<void()> task = draw(index);
      if (!draws_only) task();
      progress.advance();
    }
  } else {
    // Each queued simulated sample is as large as the data.
    constexpr std::size_t kLargeSampleSize = std::size_t{1} << 20;
    const bool is_large = population.size * population.x.col_count > kLargeSampleSize;
    run_replicates(label, replicates, draw, is_large ? 2 : 4);
  }
  return log.extract_diagnostics();
}

}  // namespace steady::resample
