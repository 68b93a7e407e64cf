#include "hclust/sequential_prim.h"

#include <algorithm>
#include <cmath>

#include "distance/distances.h"
#include "distance/undefined.h"
#include "simd/linkage_kernels.h"
#include "simd/prim_kernels.h"
#include "support/constants.h"
#include "support/job.h"
#include "tree/dendrogram.h"

namespace steady {

std::vector<Edge> link_by_sequential_prim(const double* condensed, std::size_t size) {
  // A strided read is a cache miss, and costs about as much as this many sequential ones.
  constexpr std::size_t kStridedReadCost = 32;
  std::vector<double> keys(size, kInfinity);
  std::vector<double> floors(size, -kInfinity);  // infinite for a visited point
  Indices skipped;           // the unvisited points below `frontier`, ascending
  std::size_t frontier = 1;  // the points from here on are all unvisited
  std::size_t strided_read_count = 0;
  std::vector<Edge> edges;
  Progress progress("Tree", size);
  for (std::size_t point = 0; edges.size() + 1 < size;) {
    check_interrupt();
    floors[point] = kInfinity;
    const std::size_t first = point + 1;
    const double minimum =
        simd::relax_keys(condensed + get_condensed_index(size, point, first),
                         floors.data() + first, size - first, keys.data() + first);
    if (std::isnan(minimum)) throw_undefined_distance();
    Edge edge{point, size, kInfinity};
    for (const std::size_t other : skipped) {
      if (other > point) break;
      const double distance = condensed[get_condensed_index(size, other, point)];
      if (std::isnan(distance)) throw_undefined_distance();
      keys[other] = std::min(keys[other], distance);
      if (keys[other] < edge.length) edge = {point, other, keys[other]};
      ++strided_read_count;
    }
    if (minimum < edge.length) {
      edge.length = minimum;
      edge.to =
          first + simd::find_first_minimum(keys.data() + first, floors.data() + first,
                                           size - first, minimum);
    }
    const bool is_too_strided =
        kStridedReadCost * strided_read_count > (edges.size() + 64) * size;
    if (edge.to == size || is_too_strided) return {};

    // Joining consecutive points, not the true endpoints, gives the same clusters at
    // every height (Muellner 2011, arXiv:1109.2378).
    edges.push_back(edge);
    point = edge.to;
    for (; frontier <= point; ++frontier) skipped.push_back(frontier);
    skipped.erase(std::lower_bound(skipped.begin(), skipped.end(), point));
    progress.advance();
  }
  sort_by_length(edges);
  return edges;
}

}  // namespace steady
