// DBSCAN (Ester, Kriegel, Sander and Xu 1996).
#pragma once

#include <cstdint>
#include <vector>

#include "density/point_set.h"
#include "distance/neighbour_search.h"

namespace steady {

struct DbscanOptions {
  double eps = 0;
  double min_points = 5;            // includes the point itself
  const double* weights = nullptr;  // one per point, at least 0; null for all 1
  bool border_points = true;
};

struct DbscanFit {
  // 0 is noise. Clusters are numbered by their first core point, and a border point
  // joins the lowest one that reaches it, as in a sequential expansion.
  std::vector<int> labels;
  std::vector<std::uint8_t> is_core;
  int cluster_count = 0;
};

// One fit for each of `settings`. They share one pass over the pairs where that is
// faster.
std::vector<DbscanFit> fit_dbscan(const PointSet& points,
                                  std::vector<DbscanOptions> settings);

// The same, with each `eps` in the distances of `search`.
std::vector<DbscanFit> fit_dbscan(const NeighbourSearch& search,
                                  const std::vector<DbscanOptions>& settings);

// The peak bytes of fit_dbscan() with `fit_count` settings, its results included.
double estimate_dbscan_memory(PointSetShape shape, double fit_count);

}  // namespace steady
