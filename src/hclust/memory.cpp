#include "hclust/memory.h"

namespace steady::hclust {

double estimate_memory(std::size_t point_count, DistanceSource source,
                       const TreeOptions& options) {
  constexpr double kBytesPerPoint = 256;
  const bool is_large = options.from_data && point_count > options.matrix_limit;
  const bool is_matrix_free = options.linkage == Linkage::kSingle
                                  ? is_large || source == DistanceSource::kStored
                                  : is_large && options.linkage == Linkage::kWardD2 &&
                                        source == DistanceSource::kEuclideanData;
  const auto n = static_cast<double>(point_count);
  return kBytesPerPoint * n + (is_matrix_free ? 0 : sizeof(double) * n * (n - 1) / 2);
}

}  // namespace steady::hclust
