#include "hclust/build_tree.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "distance/computed.h"
#include "distance/stored.h"
#include "hclust/matrix_linkage.h"
#include "hclust/sequential_prim.h"
#include "hclust/single_ties.h"
#include "hclust/slink.h"
#include "hclust/ward_chains.h"
#include "support/error.h"
#include "tree/spanning_tree.h"

namespace steady {

namespace {

struct LinkageEntry {
  const char* name;
  Linkage linkage;
  simd::Recurrence recurrence;
};

constexpr LinkageEntry kLinkages[] = {
    {"ward.D", Linkage::kWardD, simd::Recurrence::kWard},
    {"ward.D2", Linkage::kWardD2, simd::Recurrence::kWard},
    {"single", Linkage::kSingle, simd::Recurrence::kSingle},
    {"complete", Linkage::kComplete, simd::Recurrence::kComplete},
    {"average", Linkage::kAverage, simd::Recurrence::kAverage},
    {"mcquitty", Linkage::kMcQuitty, simd::Recurrence::kMcQuitty},
    {"median", Linkage::kMedian, simd::Recurrence::kMedian},
    {"centroid", Linkage::kCentroid, simd::Recurrence::kCentroid}};

simd::Recurrence get_recurrence(Linkage linkage) {
  const LinkageEntry* entry = kLinkages;
  while (entry->linkage != linkage) ++entry;
  return entry->recurrence;
}

bool uses_squared_distances(TreeOptions options) {
  const bool is_geometric =
      options.linkage == Linkage::kMedian || options.linkage == Linkage::kCentroid;
  return options.linkage == Linkage::kWardD2 || (is_geometric && options.from_data);
}

// True if distances are cheap enough to compute repeatedly.
bool is_low_dimensional(const Panels& points) {
  return points.get_feature_count() <= 100;
}

std::vector<Edge> build_single_linkage_edges(const Distances& distances) {
  const Panels* const points = get_euclidean_points(distances);
  if (points == nullptr || !is_low_dimensional(*points)) return link_by_slink(distances);
  Matrix x(points->size(), points->get_feature_count());
  for (std::size_t feature = 0; feature < x.get_col_count(); ++feature) {
    for (std::size_t i = 0; i < x.get_row_count(); ++i)
      x(i, feature) = (*points)(i, feature);
  }
  return build_minimum_spanning_tree(x.get_view());
}

bool has_ties(const std::vector<Edge>& sorted) {
  const auto is_tie = [](const Edge& a, const Edge& b) { return a.length == b.length; };
  return std::adjacent_find(sorted.begin(), sorted.end(), is_tie) != sorted.end();
}

std::vector<Edge> link_stored_single(const StoredDistances& distances) {
  std::vector<Edge> edges;
  if (distances.get_condensed() != nullptr) {
    edges = link_by_sequential_prim(distances.get_condensed(), distances.size());
  }
  if (edges.empty()) edges = link_by_slink(distances);
  if (!edges.empty() && std::isinf(edges.back().length)) throw_infinite_height();
  return has_ties(edges) ? order_tied_single_merges(distances, edges) : edges;
}

bool are_distinct(std::vector<double> values) {
  const auto is_undefined = [](double value) { return std::isnan(value); };
  if (std::any_of(values.begin(), values.end(), is_undefined)) return false;
  std::sort(values.begin(), values.end());
  return std::adjacent_find(values.begin(), values.end()) == values.end();
}

// A heuristic for large inputs. It tests one run of distances, and the distances between
// consecutive first points, which tie if those are evenly spaced.
bool may_have_no_ties(const Distances& distances) {
  if (distances.size() < 1000) return false;
  Tile tile;
  tile.rows = {0, 1};
  tile.cols = {Tile::kCols, 2 * Tile::kCols};
  distances.fill(tile);
  if (!are_distinct({tile.get_row(0), tile.get_row(0) + Tile::kCols})) return false;
  tile.rows = tile.cols = {0, Tile::kRows};
  distances.fill(tile);
  std::vector<double> steps;
  for (std::size_t i = 1; i < Tile::kRows; ++i) steps.push_back(tile(i - 1, i));
  return are_distinct(std::move(steps));
}

std::vector<Edge> compute_merges(const Distances& distances, TreeOptions options) {
  const bool is_large = options.from_data && distances.size() > options.matrix_limit;
  const Panels* const points = get_euclidean_points(distances);
  if (options.linkage == Linkage::kWardD2 && points != nullptr) {
    if (is_large) return link_by_ward_chains(*points, NearTiePolicy::kResolve);
    // Chains compute each distance three times, which is faster than the matrix's cache
    // misses.
    constexpr std::size_t kMaxCachedPoints = 5000;
    if (points->size() > kMaxCachedPoints && is_low_dimensional(*points) &&
        may_have_no_ties(distances)) {
      std::vector<Edge> edges = link_by_ward_chains(*points, NearTiePolicy::kAbort);
      if (!edges.empty()) return edges;
    }
  }
  // Single linkage is the minimum spanning tree (Gower and Ross 1969), which determines
  // the merges unless its edges tie.
  const auto* const stored = dynamic_cast<const StoredDistances*>(&distances);
  if (options.linkage == Linkage::kSingle && stored != nullptr) {
    return link_stored_single(*stored);
  }
  if (options.linkage == Linkage::kSingle && (is_large || may_have_no_ties(distances))) {
    std::vector<Edge> edges = build_single_linkage_edges(distances);
    if (is_large || !has_ties(edges)) return edges;
  }
  return link_by_matrix(distances, get_recurrence(options.linkage),
                        uses_squared_distances(options));
}

}  // namespace

Linkage parse_linkage(const std::string& name) {
  for (const LinkageEntry& entry : kLinkages) {
    if (name == entry.name) return entry.linkage;
  }
  throw Error("argument", "Unknown linkage `method`: \"" + name + "\".");
}

Dendrogram build_tree(const Distances& distances, TreeOptions options) {
  std::vector<Edge> edges = compute_merges(distances, options);
  if (uses_squared_distances(options)) {
    for (Edge& edge : edges) edge.length = std::sqrt(edge.length);
  }
  return build_dendrogram(edges);
}

}  // namespace steady
