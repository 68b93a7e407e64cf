#include "selection/rare_groups.h"

#include <algorithm>
#include <utility>

#include "graph/neighbours.h"
#include "selection/group.h"
#include "selection/separation.h"
#include "support/disjoint_sets.h"
#include "support/job.h"

namespace steady::selection {

namespace {

// A component has more rows than this.
constexpr std::size_t kRareNeighbourCount = 10;
// Twice the size from which the search finds a group.
constexpr double kMaxFraction = 0.02;
// A component is compared with this multiple of its size in surrounding rows.
constexpr std::size_t kSurroundingMultiple = 4;

std::vector<Indices> list_components(MatrixView x) {
  const graph::Neighbours neighbours = graph::find_neighbours(x, {}, kRareNeighbourCount);
  const graph::NeighbourTable& table = neighbours.table;
  DisjointSets sets(table.get_row_count());
  for (std::size_t node = 0; node < table.get_row_count(); ++node) {
    for (std::size_t rank = 0; rank < table.get_neighbour_count(); ++rank) {
      sets.unite(node, table.get_indices(node)[rank]);
    }
  }
  std::vector<Indices> components(table.get_row_count());
  for (std::size_t row = 0; row < x.row_count; ++row) {
    components[sets.find_root(neighbours.nodes.row_nodes[row])].push_back(row);
  }
  return components;
}

// In one or two dimensions, a chance gap can disconnect the graph.
bool is_separated(Points points, const Group& group) {
  std::vector<std::pair<double, std::size_t>> others;
  for (std::size_t row = 0; row < points.col_count; ++row) {
    if (std::binary_search(group.members.begin(), group.members.end(), row)) continue;
    others.emplace_back(compute_squared_distance(points.get_column(row),
                                                 group.centre.data(), points.row_count),
                        row);
  }
  const auto last =
      others.begin() + static_cast<std::ptrdiff_t>(kSurroundingMultiple * group.size());
  std::nth_element(others.begin(), last, others.end());
  Indices surrounding;
  for (auto other = others.begin(); other != last; ++other)
    surrounding.push_back(other->second);
  std::sort(surrounding.begin(), surrounding.end());
  return compute_separation(points, group, Group(points, surrounding),
                            kRareNeighbourCount)
             .score >= kSeparationThreshold;
}

}  // namespace

Indices RareGroups::list_rows(std::size_t other_count) const {
  Indices rows = other_rows;
  rows.resize(other_count);
  for (const Indices& group : members)
    rows.insert(rows.end(), group.begin(), group.end());
  return rows;
}

RowLabels RareGroups::append_labels(RowLabels labels) const {
  int label = *std::max_element(labels.begin(), labels.end());
  for (const Indices& group : members) labels.insert(labels.end(), group.size(), ++label);
  return labels;
}

RareGroups find_rare_groups(MatrixView x, std::size_t max_count) {
  RareGroups none = {{}, make_index_sequence(x.row_count)};
  if (max_count == 0 ||
      kMaxFraction * static_cast<double>(x.row_count) <= kRareNeighbourCount) {
    return none;
  }
  RareGroups rare;
  std::vector<bool> is_rare(x.row_count);
  const Matrix points = transpose_matrix(x);
  for (Indices& members : list_components(x)) {
    const double fraction =
        static_cast<double>(members.size()) / static_cast<double>(x.row_count);
    if (members.empty() || fraction > kMaxFraction) continue;
    check_interrupt();
    if (!is_separated(points.get_view(), Group(points.get_view(), members))) continue;
    for (const std::size_t row : members) is_rare[row] = true;
    rare.members.push_back(std::move(members));
  }
  for (std::size_t row = 0; row < x.row_count; ++row) {
    if (!is_rare[row]) rare.other_rows.push_back(row);
  }
  const bool is_valid =
      rare.members.size() <= max_count && 2 * rare.other_rows.size() >= x.row_count;
  return is_valid ? rare : none;
}

}  // namespace steady::selection
