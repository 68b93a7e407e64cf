#include "graph/shared_neighbours.h"

#include <algorithm>
#include <numeric>

#include "support/parallel.h"

namespace steady::graph {

namespace {

constexpr std::size_t kRowsPerTask = 256;

template <typename Visit>
void for_each_member(const NeighbourTable& table, NodeIndex node, const Visit& visit) {
  visit(node);
  std::for_each_n(table.get_indices(node), table.get_neighbour_count(), visit);
}

// Counts the overlaps of neighbourhoods, on any worker.
class OverlapCounter {
 public:
  using Overlaps = WeightAccumulator<NodeIndex>;

  OverlapCounter(const NeighbourTable& table, EdgeRule rule)
      : table_(table),
        rule_(resolve_edge_rule(table, rule)),
        holders_(table.get_row_count(),
                 [&table](const auto& emit) {
                   for (NodeIndex node = 0; node < table.get_row_count(); ++node) {
                     for_each_member(table, node,
                                     [&](NodeIndex member) { emit(member, node); });
                   }
                 }),
        overlaps_(get_worker_count(), Overlaps(table.get_row_count())),
        memberships_(get_worker_count(),
                     std::vector<std::uint8_t>(table.get_row_count())) {}

  // The overlap of `node` with each adjacent node below `node_limit`.
  const Overlaps& count_overlaps(NodeIndex node, NodeIndex node_limit,
                                 std::size_t worker) {
    overlaps_[worker].accumulate([&](const auto& add) {
      if (rule_ == EdgeRule::kShared) {
        add_shared_overlaps(node, node_limit, add);
      } else {
        add_nearest_overlaps(node, node_limit, memberships_[worker], add);
      }
    });
    return overlaps_[worker];
  }

 private:
  template <typename Add>
  void add_shared_overlaps(NodeIndex node, NodeIndex node_limit, const Add& add) const {
    for_each_member(table_, node, [&](NodeIndex member) {
      for (const NodeIndex other : holders_.get_members(member)) {
        if (other >= node_limit) break;
        add(other, 1);
      }
    });
  }

  template <typename Add>
  void add_nearest_overlaps(NodeIndex node, NodeIndex node_limit,
                            std::vector<std::uint8_t>& is_member, const Add& add) const {
    const auto add_overlap = [&](NodeIndex other) {
      if (other >= node_limit) return;
      NodeIndex overlap = 0;
      for_each_member(table_, other,
                      [&](NodeIndex member) { overlap += is_member[member]; });
      add(other, overlap);
    };
    for_each_member(table_, node, [&](NodeIndex member) {
      is_member[member] = 1;
      __builtin_prefetch(table_.get_indices(member));
    });
    for_each_member(table_, node, add_overlap);
    for (const NodeIndex other : holders_.get_members(node)) {
      if (is_member[other] == 0) add_overlap(other);
    }
    for_each_member(table_, node, [&](NodeIndex member) { is_member[member] = 0; });
  }

  const NeighbourTable& table_;
  EdgeRule rule_;
  Buckets<NodeIndex> holders_;  // the nodes whose neighbourhoods hold each node
  std::vector<Overlaps> overlaps_;
  std::vector<std::vector<std::uint8_t>> memberships_;
};

// Indexed by the size of the intersection.
std::vector<double> tabulate_jaccard_weights(std::size_t neighbour_count) {
  const std::size_t set_size = neighbour_count + 1;
  std::vector<double> weights(set_size + 1);
  for (std::size_t overlap = 0; overlap <= set_size; ++overlap) {
    weights[overlap] =
        static_cast<double>(overlap) / static_cast<double>(2 * set_size - overlap);
  }
  return weights;
}

// An upper bound on the arcs under kShared: the sum of the squared in-degrees.
double count_candidate_arcs(const NeighbourTable& table) {
  std::vector<double> in_degrees(table.get_row_count());
  for (NodeIndex node = 0; node < table.get_row_count(); ++node) {
    for_each_member(table, node, [&](NodeIndex member) { ++in_degrees[member]; });
  }
  return std::inner_product(in_degrees.begin(), in_degrees.end(), in_degrees.begin(),
                            0.0);
}

// Calls visit(row, overlaps) in parallel, with the overlaps of the row's node with
// earlier nodes, or with null for a repeated row.
template <typename Visit>
void for_each_row(const Neighbours& neighbours, EdgeRule rule, const Visit& visit) {
  const NodeMap& nodes = neighbours.nodes;
  OverlapCounter counter(neighbours.table, rule);
  parallel_ranges(nodes.get_row_count(), kRowsPerTask,
                  [&](Range rows, std::size_t worker) {
                    for (std::size_t row = rows.begin; row < rows.end; ++row) {
                      const NodeIndex node = nodes.row_nodes[row];
                      visit(row, nodes.first_rows[node] == row
                                     ? &counter.count_overlaps(node, node, worker)
                                     : nullptr);
                    }
                  });
}

}  // namespace

EdgeRule parse_edge_rule(const std::string& name) {
  if (name == "shared") return EdgeRule::kShared;
  return name == "nearest" ? EdgeRule::kNearest : EdgeRule::kAuto;
}

EdgeRule resolve_edge_rule(const NeighbourTable& table, EdgeRule rule) {
  if (rule != EdgeRule::kAuto) return rule;
  return table.get_row_count() <= kMaxExactNodeCount &&
                 count_candidate_arcs(table) <= kMaxSharedPairCount
             ? EdgeRule::kShared
             : EdgeRule::kNearest;
}

double bound_edge_count(const NeighbourTable& table, EdgeRule rule) {
  const auto node_count = static_cast<double>(table.get_row_count());
  if (rule == EdgeRule::kNearest) {
    return node_count * static_cast<double>(table.get_neighbour_count());
  }
  return std::min(count_candidate_arcs(table), node_count * node_count) / 2;
}

Graph build_jaccard_graph(const Neighbours& neighbours, EdgeRule rule) {
  const NeighbourTable& table = neighbours.table;
  const std::vector<double> weights =
      tabulate_jaccard_weights(table.get_neighbour_count());
  OverlapCounter counter(table, rule);
  const auto list_arcs = [&](NodeIndex node, std::size_t worker, ArcArena& arena) {
    const auto& overlaps = counter.count_overlaps(
        node, static_cast<NodeIndex>(table.get_row_count()), worker);
    Arc* const first = arena.allocate(overlaps.get_keys().size() - 1);
    Arc* last = first;
    for (const NodeIndex other : overlaps.get_keys()) {
      if (other == node) continue;
      *last++ = {other, static_cast<float>(weights[overlaps.get_sum(other)])};
    }
    return Span<Arc>{first, last};
  };
  return {neighbours.nodes.compute_loop_strengths(), list_arcs};
}

JaccardEdgeList::JaccardEdgeList(const Neighbours& neighbours, EdgeRule rule)
    : neighbours_(neighbours),
      rule_(rule),
      offsets_(neighbours.nodes.get_row_count() + 1) {
  for_each_row(neighbours, rule, [&](std::size_t row, const auto* overlaps) {
    offsets_[row + 1] = overlaps == nullptr ? 1 : overlaps->get_keys().size();
  });
  std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
}

void JaccardEdgeList::write_edges(int first_row, int* from, int* to,
                                  double* weights) const {
  const NodeMap& nodes = neighbours_.nodes;
  const std::vector<double> jaccard_weights =
      tabulate_jaccard_weights(neighbours_.table.get_neighbour_count());
  for_each_row(neighbours_, rule_, [&](std::size_t row, const auto* overlaps) {
    std::size_t edge = offsets_[row];
    const auto write_edge = [&](NodeIndex other, double weight) {
      from[edge] = static_cast<int>(nodes.first_rows[other]) + first_row;
      to[edge] = static_cast<int>(row) + first_row;
      weights[edge++] = weight;
    };
    if (overlaps == nullptr) {
      write_edge(nodes.row_nodes[row], nodes.get_repeat_weight());
      return;
    }
    for (const NodeIndex other : overlaps->get_keys()) {
      write_edge(other, jaccard_weights[overlaps->get_sum(other)]);
    }
  });
}

double estimate_graph_memory(std::size_t row_count, std::size_t neighbour_count,
                             EdgeRule rule) {
  const auto rows = static_cast<double>(row_count);
  const auto set_size = static_cast<double>(neighbour_count + 1);
  const double nearest_arc_count = rows * std::min(2 * set_size, rows);
  const double shared_arc_count = rows * std::min(2 * set_size * set_size, rows);
  const bool is_shared = rule == EdgeRule::kShared ||
                         (rule == EdgeRule::kAuto && row_count <= kMaxExactNodeCount &&
                          shared_arc_count <= kMaxSharedPairCount);
  return (is_shared ? shared_arc_count : nearest_arc_count) * sizeof(Arc);
}

}  // namespace steady::graph
