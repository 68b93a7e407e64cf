#include "distance/metric.h"

#include <utility>

#include "support/error.h"

namespace steady {

MetricKind parse_metric_kind(const std::string& name) {
  constexpr std::pair<const char*, MetricKind> kNames[] = {
      {"euclidean", MetricKind::kEuclidean},
      {"squared_euclidean", MetricKind::kSquaredEuclidean},
      {"maximum", MetricKind::kMaximum},
      {"manhattan", MetricKind::kManhattan},
      {"canberra", MetricKind::kCanberra},
      {"binary", MetricKind::kBinary},
      {"minkowski", MetricKind::kMinkowski},
      {"pearson", MetricKind::kPearson},
      {"spearman", MetricKind::kSpearman},
      {"cosine", MetricKind::kCosine},
      {"haversine", MetricKind::kHaversine}};
  for (const auto& [metric_name, kind] : kNames) {
    if (name == metric_name) return kind;
  }
  throw Error("argument", "Unknown `metric`: \"" + name + "\".");
}

}  // namespace steady
