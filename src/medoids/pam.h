// Partitioning around medoids. The draws are made first, on the host thread; the fit then
// runs on any thread.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "distance/distances.h"
#include "medoids/distance_table.h"
#include "support/random.h"

namespace steady {

enum class PamVariant {
  kOriginal,
  kEager,
  kSampled  // fits samples and evaluates each on all points, as CLARA does
};

// Accepts "original", "faster" or "sampled".
PamVariant parse_pam_variant(const std::string& name);

struct PamOptions {
  PamVariant variant = PamVariant::kOriginal;
  // Random starts, or samples. With none, the search starts from BUILD.
  std::size_t start_count = 0;
  std::size_t sample_size = 0;  // 0 chooses one from k
};

struct PamFit {
  Indices medoids;          // by label
  std::vector<int> labels;  // 1-based, in order of first appearance
  std::vector<double> distances;
  double start_cost = 0;  // the mean distance before any swap
  double cost = 0;
  Indices sample;  // the points that the sampled variant's medoids were chosen among
};

// The number of points that draw_pam_starts() draws per start.
std::size_t get_pam_draw_size(std::size_t n, std::size_t k, PamOptions options);

// The starting medoids of each start, or the points of each sample.
std::vector<Indices> draw_pam_starts(Random& random, std::size_t n, std::size_t k,
                                     PamOptions options);

// These throw Error("too_many_clusters") unless k is below the number of points and at
// most the number of distinct ones.

// The best result over `starts`. `is_build_start` means that the only start is BUILD's.
PamFit fit_pam(const DistanceTable& table, const std::vector<Indices>& starts,
               PamVariant variant, bool is_build_start);

PamFit fit_sampled_pam(const Distances& distances, std::size_t k,
                       const std::vector<Indices>& samples);

}  // namespace steady
