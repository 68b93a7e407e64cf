#include "medoids/memory.h"

#include <algorithm>

namespace steady::medoids {

double estimate_memory(std::size_t point_count, std::size_t k,
                       const PamOptions& options) {
  const std::size_t draw_size = get_pam_draw_size(point_count, k, options);
  // A sample is extended by the best medoids so far.
  const auto table_size = static_cast<double>(options.variant == PamVariant::kSampled
                                                  ? std::min(point_count, draw_size + k)
                                                  : point_count);
  return sizeof(double) * table_size * table_size +
         sizeof(std::size_t) * static_cast<double>(draw_size) *
             static_cast<double>(options.start_count);
}

}  // namespace steady::medoids
