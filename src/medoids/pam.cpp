#include "medoids/pam.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "distance/undefined.h"
#include "medoids/medoid_search.h"
#include "medoids/nearest_medoids.h"
#include "support/error.h"
#include "support/parallel.h"

namespace steady {

namespace {

struct MedoidSolution {
  Indices medoids;  // ascending
  double start_cost = 0;
  double cost = 0;
};

[[noreturn]] void throw_too_many_clusters() {
  throw Error("too_many_clusters",
              "`k` must be less than the row count of `x`, and at most its number of "
              "distinct rows. Use a smaller `k`.");
}

MedoidSolution run_medoid_search(const DistanceTable& table, const Indices& start,
                                 PamVariant variant, bool is_build_start) {
  MedoidSearch search(table, start);
  const double start_cost = search.get_cost();
  if (variant == PamVariant::kEager) {
    search.run_eager_swaps();
  } else if (!is_build_start || start.size() > 1) {
    search.run_best_swaps();
  }
  MedoidSolution solution{search.get_medoids(), start_cost, search.get_cost()};
  std::sort(solution.medoids.begin(), solution.medoids.end());
  return solution;
}

// The index of a medoid at distance 0 from another, or medoids.size() if there is none.
std::size_t find_duplicate_medoid(const Distances& distances, const Indices& medoids) {
  std::vector<char> is_duplicate(medoids.size());
  for_each_tile(*distances.make_subset(medoids), Pairs::kUpper,
                [&](const Tile& tile, std::size_t) {
                  for (std::size_t i = tile.rows.begin; i < tile.rows.end; ++i) {
                    const Range cols = tile.get_valid_cols(i);
                    for (std::size_t j = cols.begin; j < cols.end; ++j) {
                      if (tile(i, j) <= 0) is_duplicate[i] = 1;
                    }
                  }
                });
  return std::find(is_duplicate.begin(), is_duplicate.end(), 1) - is_duplicate.begin();
}

PamFit make_pam_fit(const Distances& distances, const MedoidSolution& solution,
                    NearestMedoids nearest) {
  const std::size_t k = solution.medoids.size();
  const double cost = nearest.get_cost();
  if (std::isinf(cost)) throw_undefined_distance();
  if (k >= distances.size() ||
      (cost <= 0 && find_duplicate_medoid(distances, solution.medoids) < k)) {
    throw_too_many_clusters();
  }
  PamFit fit;
  std::vector<int> slot_labels(k);
  for (const std::size_t slot : nearest.slots) {
    if (slot_labels[slot] == 0) {
      fit.medoids.push_back(solution.medoids[slot]);
      slot_labels[slot] = static_cast<int>(fit.medoids.size());
    }
    fit.labels.push_back(slot_labels[slot]);
  }
  fit.distances = std::move(nearest.distances);
  fit.start_cost = solution.start_cost / static_cast<double>(distances.size());
  fit.cost = cost / static_cast<double>(distances.size());
  return fit;
}

Indices compute_sorted_union(Indices points, const Indices& additional) {
  points.insert(points.end(), additional.begin(), additional.end());
  std::sort(points.begin(), points.end());
  points.erase(std::unique(points.begin(), points.end()), points.end());
  return points;
}

// The samples may have had fewer distinct points than medoids where the data has more.
void replace_duplicate_medoids(const Distances& distances, Indices& medoids,
                               NearestMedoids& nearest) {
  for (std::size_t attempt = 0; attempt < medoids.size() && nearest.get_cost() > 0;
       ++attempt) {
    const std::size_t slot = find_duplicate_medoid(distances, medoids);
    if (slot == medoids.size()) return;
    medoids[slot] = std::max_element(nearest.distances.begin(), nearest.distances.end()) -
                    nearest.distances.begin();
    std::sort(medoids.begin(), medoids.end());
    nearest = find_nearest_medoids(distances, medoids);
  }
}

}  // namespace

PamVariant parse_pam_variant(const std::string& name) {
  if (name == "original") return PamVariant::kOriginal;
  if (name == "faster") return PamVariant::kEager;
  if (name == "sampled") return PamVariant::kSampled;
  throw Error("argument", "Unknown `variant`: \"" + name + "\".");
}

std::size_t get_pam_draw_size(std::size_t n, std::size_t k, PamOptions options) {
  if (options.variant != PamVariant::kSampled) return k;
  // Schubert and Rousseeuw advise 80 + 4k; a sample of 1000 points is still cheap.
  const std::size_t requested_size = options.sample_size > 0
                                         ? options.sample_size
                                         : std::max<std::size_t>(1000, 80 + 4 * k);
  return std::min(std::max(requested_size, k + 1), n);
}

std::vector<Indices> draw_pam_starts(Random& random, std::size_t n, std::size_t k,
                                     PamOptions options) {
  if (k >= n) throw_too_many_clusters();
  const std::size_t draw_size = get_pam_draw_size(n, k, options);
  std::vector<Indices> draws(options.start_count);
  for (Indices& draw : draws) {
    check_interrupt();
    draw = sample_distinct(random, n, draw_size);
  }
  return draws;
}

PamFit fit_pam(const DistanceTable& table, const std::vector<Indices>& starts,
               PamVariant variant, bool is_build_start) {
  std::vector<MedoidSolution> solutions(starts.size());
  Progress progress("Medoids", starts.size());
  parallel_for(starts.size(), [&](std::size_t start, std::size_t) {
    solutions[start] = run_medoid_search(table, starts[start], variant, is_build_start);
    progress.advance();
  });
  // The reference compares means, which can tie where the sums differ in the last bit.
  const auto n = static_cast<double>(table.size());
  const MedoidSolution& best =
      *std::min_element(solutions.begin(), solutions.end(),
                        [n](const MedoidSolution& a, const MedoidSolution& b) {
                          return a.cost / n < b.cost / n;
                        });

  NearestMedoids nearest{Indices(table.size()), std::vector<double>(table.size())};
  for (std::size_t point = 0; point < table.size(); ++point) {
    std::size_t& slot = nearest.slots[point];
    for (std::size_t other = 1; other < best.medoids.size(); ++other) {
      if (table(best.medoids[other], point) < table(best.medoids[slot], point))
        slot = other;
    }
    nearest.distances[point] = table(best.medoids[slot], point);
  }
  nearest.assign_medoids_to_self(best.medoids);
  return make_pam_fit(table, best, std::move(nearest));
}

PamFit fit_sampled_pam(const Distances& distances, std::size_t k,
                       const std::vector<Indices>& samples) {
  Progress progress("Medoids", samples.size());
  MedoidSolution best;
  NearestMedoids best_nearest;
  Indices best_sample;
  for (const Indices& drawn : samples) {
    const Indices sample = compute_sorted_union(drawn, best.medoids);
    const std::unique_ptr<Distances> sample_distances = distances.make_subset(sample);
    const DistanceTable table(*sample_distances);
    const Indices medoids = compose_indices(
        sample,
        run_medoid_search(table, build_medoids(table, k), PamVariant::kEager, true)
            .medoids);
    NearestMedoids nearest = find_nearest_medoids(distances, medoids);
    const double cost = nearest.get_cost();
    if (best.medoids.empty()) best.start_cost = cost;
    if (best.medoids.empty() || cost < best.cost) {
      best = {medoids, best.start_cost, cost};
      best_nearest = std::move(nearest);
      best_sample = sample;
    }
    progress.advance();
  }
  replace_duplicate_medoids(distances, best.medoids, best_nearest);
  PamFit fit = make_pam_fit(distances, best, std::move(best_nearest));
  fit.sample = compute_sorted_union(best_sample, best.medoids);
  return fit;
}

}  // namespace steady
