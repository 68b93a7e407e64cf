#include "density/hdbscan.h"

#include <algorithm>
#include <utility>

#include "density/reachability_tree.h"
#include "support/job.h"

namespace steady {

namespace {

// Linking each row to the one reached before it gives the same single-linkage clusters as
// linking it to its parent (Muellner 2011, section 3.3).
void order_merges(std::vector<Edge>& edges, TiedMerges ties) {
  if (ties == TiedMerges::kByRow) {
    // Each row but the first is the `from` of one edge.
    std::vector<Edge> by_row(edges.size());
    for (const Edge& edge : edges) by_row[edge.from - 1] = edge;
    edges = std::move(by_row);
  } else {
    for (std::size_t i = 0; i < edges.size(); ++i) {
      edges[i].to = i == 0 ? 0 : edges[i - 1].from;
    }
  }
  sort_by_length(edges);
}

// `min_points` equal rows merge at radius 0, where their density is infinite. The dbscan
// package gets NaN stabilities from it; here it is replaced by the returned radius.
double choose_min_radius(const HdbscanFit& fit, std::size_t min_points) {
  const std::vector<Merge>& merges = fit.tree.merges;
  const auto first_positive = std::find_if(
      merges.begin(), merges.end(), [](const Merge& merge) { return merge.height > 0; });
  if (first_positive == merges.end()) return 1;
  // The smallest positive radius is the resolution of the data, such as the step of
  // rounded values. If too few rows have a finite density to form a cluster, it is only
  // the gap between two sets of equal rows. At a quarter of it, each set is more stable
  // than any union of sets.
  const auto finite_density_count = static_cast<std::size_t>(
      std::count_if(fit.core_distances.begin(), fit.core_distances.end(),
                    [](double distance) { return distance > 0; }));
  return first_positive->height / (finite_density_count < min_points ? 4 : 1);
}

}  // namespace

HdbscanFit fit_hdbscan(const PointSet& points, const HdbscanOptions& options) {
  ReachabilityTree spanning_tree = build_reachability_tree(points, options.min_points);
  order_merges(spanning_tree.edges, options.ties);
  check_interrupt();
  HdbscanFit fit;
  fit.core_distances = std::move(spanning_tree.core_distances);
  fit.tree = build_dendrogram(spanning_tree.edges, MergeOrder::kAsGiven);
  fit.condensed = condense_tree(fit.tree, options.min_points,
                                choose_min_radius(fit, options.min_points));
  fit.labels =
      select_clusters(fit.condensed, spanning_tree.first_equal, options.selection);
  // The dbscan package scores every row 1 where there is no candidate cluster.
  const bool is_scored = fit.condensed.clusters.size() > 1 ||
                         options.selection.allow_single_cluster ||
                         fit.tree.merges.front().height <= 0;
  fit.outlier_scores = is_scored ? compute_outlier_scores(fit.condensed)
                                 : std::vector<double>(fit.labels.size(), 1);
  return fit;
}

double estimate_hdbscan_memory(PointSetShape shape) {
  // The candidate edges and their adjacency lists, both trees, and the result.
  constexpr double kBytesPerRow = 260;
  return estimate_search_memory(shape) + kBytesPerRow * shape.row_count;
}

std::vector<double> compute_membership_strengths(const HdbscanFit& fit) {
  const std::size_t cluster_count =
      *std::max_element(fit.labels.begin(), fit.labels.end());
  std::vector<double> max_distances(cluster_count + 1);
  for (std::size_t i = 0; i < fit.labels.size(); ++i) {
    double& max_distance = max_distances[fit.labels[i]];
    max_distance = std::max(max_distance, fit.core_distances[i]);
  }
  std::vector<double> strengths(fit.labels.size());
  for (std::size_t i = 0; i < strengths.size(); ++i) {
    // If every row is noise, the dbscan package treats the noise as one cluster.
    if (fit.labels[i] == 0 && cluster_count > 0) continue;
    const double limit = max_distances[fit.labels[i]];
    strengths[i] = limit > 0 ? (limit - fit.core_distances[i]) / limit : 1;
  }
  return strengths;
}

}  // namespace steady
