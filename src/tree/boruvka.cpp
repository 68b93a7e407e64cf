// Boruvka's algorithm on the neighbour search (March, Ram and Gray 2010): in each round
// every component joins the one nearest to it.
//
// Keeping all of a component's shortest edges, but joining by only one, finds every edge
// of every minimum tree. The edges chosen in a round get no longer along a chain of
// components, so an edge that the round makes internal is either a shortest edge of one
// of its ends or longer than the path that replaces it.
//
// In few dimensions, the short edges are listed first. A point is then searched from
// only if an unlisted edge of it could be its component's shortest.
#include "tree/boruvka.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <tuple>

#include "distance/node_components.h"
#include "distance/undefined.h"
#include "support/available_memory.h"
#include "support/constants.h"
#include "support/disjoint_sets.h"
#include "support/error.h"
#include "support/parallel.h"
#include "tree/short_edges.h"

namespace steady {

namespace {

// All indices are positions in the search order.
class Boruvka {
 public:
  Boruvka(const NeighbourSearch& search, const double* floors, bool keep_ties)
      : search_(search),
        layout_(search.get_layout()),
        keep_ties_(keep_ties),
        has_squared_keys_(search.has_squared_keys()),
        floors_(layout_.size(), std::numeric_limits<double>::lowest()),
        partners_(layout_.size()),
        components_(layout_.size()),
        sizes_(layout_.size(), 1),
        shortest_(layout_.size()),
        short_edges_(layout_.get_block_count()),
        block_edges_(layout_.get_block_count()) {
    std::iota(partners_.begin(), partners_.end(), 0);
    std::iota(components_.begin(), components_.end(), 0);
    for (std::size_t i = 0; floors != nullptr && i < floors_.size(); ++i) {
      floors_[i] = floors[layout_.get_order()[i]];
    }
    lower_bounds_ = floors_;
    for (std::size_t block = 0; block < layout_.get_block_count(); ++block) {
      members_.push_back(layout_.get_row_mask(block));
    }
    // With floors, a point has about five tied edges. Untouched pages cost nothing.
    edges_.reserve((keep_ties ? 6 : 1) * layout_.size());
  }

  // Optional, before build_edges(). It requires that there are no floors.
  void list_short_edges() {
    search_.for_each_block("Spanning tree", [this](std::size_t block) {
      short_edges_[block] = ShortEdges(search_, block);
      std::fill_n(&lower_bounds_[layout_.get_block_start(block)],
                  count_bits(members_[block]),
                  short_edges_[block].get_min_unlisted_length());
    });
  }

  std::vector<PositionEdge> build_edges() {
    while (sizes_.size() > 1) {
      start_round();
      const NodeComponents nodes(layout_, members_, [this](std::size_t position) {
        return components_[position];
      });
      search_.for_each_block("Spanning tree",
                             [&](std::size_t block) { scan(block, nodes); });
      renumber_components(join_components());
    }
    return std::move(edges_);
  }

 private:
  double get_shortest_length(std::size_t position) const {
    return shortest_[components_[position]].load(std::memory_order_relaxed);
  }

  void update_shortest_length(std::size_t position, double length) {
    std::atomic<double>& bound = shortest_[components_[position]];
    double current = bound.load(std::memory_order_relaxed);
    while (length < current &&
           !bound.compare_exchange_weak(current, length, std::memory_order_relaxed)) {
    }
  }

  void start_round() {
    constexpr std::size_t kBlocksPerTask = 128;
    for (std::size_t component = 0; component < sizes_.size(); ++component) {
      shortest_[component].store(kInfinity, std::memory_order_relaxed);
    }
    // The largest component is not searched from: the others find their edges to it,
    // which saves most of a late round.
    const std::size_t largest =
        std::max_element(sizes_.begin(), sizes_.end()) - sizes_.begin();
    shortest_[largest].store(-kInfinity, std::memory_order_relaxed);
    parallel_ranges(members_.size(), kBlocksPerTask, [this](Range blocks, std::size_t) {
      for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        apply_partners(block);
        apply_short_edges(block);
      }
    });
  }

  void apply_partners(std::size_t block) {
    for (const std::size_t row : SetBitRange{members_[block]}) {
      const std::size_t i = layout_.get_block_start(block) + row;
      if (components_[partners_[i]] != components_[i])
        update_shortest_length(i, lower_bounds_[i]);
    }
  }

  // Stores in block_edges_[block] the short edges that may be their components' shortest.
  void apply_short_edges(std::size_t block) {
    ShortEdges& edges = short_edges_[block];
    if (edges.empty()) return;
    const std::size_t start = layout_.get_block_start(block);
    edges.discard_internal(components_);
    ShortEdges::RowLengths lengths = edges.find_min_lengths();
    for (std::size_t row = 0; row < layout_.get_block_size(); ++row) {
      update_shortest_length(start + row, lengths[row]);
    }
    for (std::size_t row = 0; row < layout_.get_block_size(); ++row) {
      lengths[row] = get_shortest_length(start + row);
    }
    block_edges_[block] = edges.select_within(lengths);
  }

  bool is_preferred(const PositionEdge& a, const PositionEdge& b) const {
    return is_ordered_before(to_point_edge(layout_, a), to_point_edge(layout_, b));
  }

  // The search's key conversions, without a virtual call.
  double get_key_upper_bound(double distance) const {
    return has_squared_keys_ ? distance * distance * (1 + 1e-15) : distance;
  }
  double get_floor_key(std::size_t position) const {
    return get_key_upper_bound(std::max(floors_[position], 0.0));
  }
  double key_to_distance(double key) const {
    return has_squared_keys_ ? std::sqrt(key) : key;
  }

  // Of the `cols` of the block at position `first`, a superset of those that give the
  // shortest edge from position `i` to another component. The loops are branch-free.
  BitMask select_shortest_cols(std::size_t i, std::size_t first, const double* keys,
                               BitMask cols) const {
    const std::uint32_t component = components_[i];
    const std::uint32_t* const components = &components_[first];
    BitMask external = 0;
    for (const std::size_t col : SetBitRange{cols}) {
      external |= BitMask{components[col] != component} << col;
    }
    if ((external & (external - 1)) == 0) return external;
    double min_key = kInfinity;
    for (const std::size_t col : SetBitRange{external}) {
      min_key = std::min(min_key, std::max(keys[col], get_floor_key(first + col)));
    }
    // The margin keeps the keys whose square roots can round to the same length.
    const double limit = std::max(min_key, get_floor_key(i)) * (1 + 1e-14);
    BitMask selected = 0;
    for (const std::size_t col : SetBitRange{external}) {
      selected |= BitMask{!(std::max(keys[col], get_floor_key(first + col)) > limit)}
                  << col;
    }
    return selected;
  }

  // Appends to block_edges_[block] the edges that may be their components' shortest.
  void scan(std::size_t block, const NodeComponents& nodes) {
    const std::size_t start = layout_.get_block_start(block);
    BitMask rows = 0;
    for (const std::size_t row : SetBitRange{members_[block]}) {
      const bool is_pruned =
          lower_bounds_[start + row] > get_shortest_length(start + row);
      rows |= BitMask{!is_pruned} << row;
    }
    if (rows == 0) return;

    std::array<PositionEdge, kMaxBlock> best;
    Query query(block, rows, 0);
    const auto update_radius = [&](std::size_t row) {
      const double bound = get_shortest_length(start + row);
      query.radii[row] = get_key_upper_bound(bound);
      if (lower_bounds_[start + row] > bound) query.rows &= ~make_bit_mask(row);
    };
    for (const std::size_t row : SetBitRange{query.rows}) {
      best[row] = make_position_edge(start + row, start + row, kInfinity);
      update_radius(row);
    }
    std::vector<PositionEdge> edges;
    edges.reserve(4 * kMaxBlock);
    const auto on_matches = [&](std::size_t other, const Matches& matches) {
      for (const std::size_t row : SetBitRange{matches.rows}) {
        const std::size_t i = start + row;
        double bound = get_shortest_length(i);
        const std::size_t first = edges.size();
        const std::size_t other_start = layout_.get_block_start(other);
        const BitMask cols = select_shortest_cols(
            i, other_start, &matches.keys[row * kMaxBlock], matches.cols[row]);
        for (const std::size_t col : SetBitRange{cols}) {
          const std::size_t j = other_start + col;
          const double distance = key_to_distance(matches.key(row, col));
          if (std::isnan(distance)) throw_undefined_distance();
          const PositionEdge edge =
              make_position_edge(i, j, std::max({distance, floors_[i], floors_[j]}));
          if (edge.length > bound) continue;
          if (edge.length < bound) edges.resize(first);
          if (keep_ties_) edges.push_back(edge);
          if (keep_ties_ || is_preferred(edge, best[row])) best[row] = edge;
          bound = edge.length;
        }
        update_shortest_length(i, bound);
      }
      for (const std::size_t row : SetBitRange{query.rows}) update_radius(row);
    };
    search_.scan(query, on_matches, [&](BlockNode node, BitMask rows) {
      if (nodes.is_mixed(node)) return rows;
      if (!nodes.is_mixed(BlockNode::make_leaf(block))) {
        return nodes.get_component(node) == components_[start] ? 0 : rows;
      }
      BitMask internal = 0;
      for (const std::size_t row : SetBitRange{rows}) {
        internal |= BitMask{components_[start + row] == nodes.get_component(node)} << row;
      }
      return rows & ~internal;
    });

    // Only a row that was never pruned has been matched with everything in its radius.
    for (const std::size_t row : SetBitRange{query.rows}) {
      const std::size_t i = start + row;
      const double bound = get_shortest_length(i);
      const bool is_nearest = best[row].length <= bound;
      lower_bounds_[i] = std::max(lower_bounds_[i], bound);
      partners_[i] = is_nearest ? best[row].to : best[row].from;
      if (is_nearest && !keep_ties_) edges.push_back(best[row]);
    }
    store_edges(block, edges);
  }

  void store_edges(std::size_t block, std::vector<PositionEdge>& edges) {
    const auto end =
        std::remove_if(edges.begin(), edges.end(), [this](const PositionEdge& edge) {
          return edge.length > get_shortest_length(edge.from);
        });
    block_edges_[block].insert(block_edges_[block].end(), edges.begin(), end);
    // Ties are few per point, unless most distances are equal or the floors are wide.
    constexpr std::size_t kEdgesPerCheck = std::size_t{1} << 22;
    const std::size_t before = stored_edge_count_.fetch_add(block_edges_[block].size());
    const std::size_t after = before + block_edges_[block].size();
    if (after / kEdgesPerCheck > before / kEdgesPerCheck &&
        static_cast<double>(3 * after * sizeof(Edge)) > get_available_memory()) {
      throw Error("memory",
                  "The tied edges of the spanning tree exceed the available memory. Use "
                  "fewer rows, or a smaller "
                  "`minPts`.");
    }
  }

  // Returns the sets of components that the round joins.
  DisjointSets join_components() {
    std::vector<const PositionEdge*> chosen(sizes_.size());
    for (const std::vector<PositionEdge>& edges : block_edges_) {
      if (!edges.empty()) check_interrupt();
      for (const PositionEdge& edge : edges) {
        if (edge.length > get_shortest_length(edge.from)) continue;
        if (keep_ties_) edges_.push_back(edge);
        const PositionEdge*& choice = chosen[components_[edge.from]];
        if (choice == nullptr || (!keep_ties_ && is_preferred(edge, *choice))) {
          choice = &edge;
        }
      }
    }
    DisjointSets sets(sizes_.size());
    for (const PositionEdge* const edge : chosen) {
      if (edge == nullptr) continue;
      const bool is_joined = sets.unite(components_[edge->from], components_[edge->to]);
      if (is_joined && !keep_ties_) edges_.push_back(*edge);
    }
    for (auto& edges : block_edges_) edges = std::vector<PositionEdge>();
    stored_edge_count_ = edges_.size();
    return sets;
  }

  // Consecutive numbers keep the work of a round proportional to its components.
  void renumber_components(DisjointSets sets) {
    std::vector<std::uint32_t> numbers(sizes_.size());
    std::vector<std::uint32_t> sizes;
    for (std::size_t component = 0; component < numbers.size(); ++component) {
      const std::size_t root = sets.find_root(component);
      if (root == component) {
        numbers[root] = static_cast<std::uint32_t>(sizes.size());
        sizes.push_back(0);
      }
      numbers[component] = numbers[root];
      sizes[numbers[root]] += sizes_[component];
    }
    if (sizes.size() == sizes_.size()) throw_undefined_distance();
    sizes_ = std::move(sizes);
    for (std::uint32_t& component : components_) component = numbers[component];
  }

  const NeighbourSearch& search_;
  const BlockLayout& layout_;
  const bool keep_ties_;
  const bool has_squared_keys_;
  std::vector<BitMask> members_;
  std::vector<double> floors_;
  // A lower bound on the edges from each position to other components, except its short
  // edges. The edge to its partner attains the bound while the partner is in another
  // component.
  std::vector<double> lower_bounds_;
  std::vector<std::uint32_t> partners_;
  std::vector<std::uint32_t> components_;
  std::vector<std::uint32_t> sizes_;           // by component
  std::vector<std::atomic<double>> shortest_;  // by component: the shortest edge so far
  std::vector<ShortEdges> short_edges_;        // by block
  std::vector<std::vector<PositionEdge>> block_edges_;  // by block
  std::atomic<std::size_t> stored_edge_count_{0};
  std::vector<PositionEdge> edges_;
};

}  // namespace

bool is_ordered_before(const Edge& a, const Edge& b) {
  return std::tie(a.length, a.from, a.to) < std::tie(b.length, b.from, b.to);
}

Edge to_point_edge(const BlockLayout& layout, const PositionEdge& edge) {
  const auto [from, to] =
      std::minmax(layout.get_order()[edge.from], layout.get_order()[edge.to]);
  return {from, to, edge.length};
}

std::vector<PositionEdge> find_first_spanning_tree(const NeighbourSearch& search) {
  Boruvka boruvka(search, nullptr, false);
  if (!search.is_scan_expensive()) boruvka.list_short_edges();
  return boruvka.build_edges();
}

std::vector<PositionEdge> find_all_spanning_position_edges(
    const NeighbourSearch& search, const std::vector<double>& floors) {
  return Boruvka(search, floors.data(), true).build_edges();
}

}  // namespace steady
