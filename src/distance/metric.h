#pragma once

#include <string>

namespace steady {

enum class MetricKind {
  kEuclidean,
  kSquaredEuclidean,
  kMaximum,
  kManhattan,
  kCanberra,
  kBinary,
  kMinkowski,
  kPearson,
  kSpearman,
  kCosine,
  kHaversine  // kilometres, from longitude and latitude in degrees
};

struct Metric {
  MetricKind kind = MetricKind::kEuclidean;
  // For kMinkowski. The host's pow_function is needed for bit-identical results, because
  // it differs from std::pow() for some powers.
  double power = 2;
  double (*pow_function)(double base, double power) = nullptr;

  // Whether the distance is one minus a similarity of the two rows.
  bool is_similarity() const {
    return kind == MetricKind::kPearson || kind == MetricKind::kSpearman ||
           kind == MetricKind::kCosine;
  }
};

// Accepts R's names for the metrics, and "squared_euclidean".
MetricKind parse_metric_kind(const std::string& name);

}  // namespace steady
