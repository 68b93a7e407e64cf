#include "medoids/nearest_medoids.h"

#include <algorithm>
#include <numeric>

#include "distance/nearest_prototypes.h"
#include "support/parallel.h"

namespace steady {

double NearestMedoids::get_cost() const {
  return std::accumulate(distances.begin(), distances.end(), 0.0);
}

void NearestMedoids::assign_medoids_to_self(const Indices& medoids) {
  for (std::size_t slot = 0; slot < medoids.size(); ++slot) {
    slots[medoids[slot]] = slot;
    distances[medoids[slot]] = 0;
  }
}

NearestMedoids find_nearest_medoids(const Distances& distances, const Indices& medoids) {
  const std::size_t n = distances.size();
  const std::size_t k = medoids.size();
  NearestMedoids nearest{Indices(n), std::vector<double>(n)};
  // The medoids followed by a run of points are a small set whose tiles hold those pairs.
  parallel_ranges(n, std::max<std::size_t>(8 * k, 2048), [&](Range points, std::size_t) {
    Indices joined = medoids;
    for (std::size_t i = points.begin; i < points.end; ++i) joined.push_back(i);
    const NearestPrototypes found =
        find_nearest_prototypes(*distances.make_subset(joined), k);
    std::copy_n(&found.nearest_indices[k], points.size(), &nearest.slots[points.begin]);
    std::copy_n(&found.distances[k], points.size(), &nearest.distances[points.begin]);
  });
  nearest.assign_medoids_to_self(medoids);
  return nearest;
}

}  // namespace steady
