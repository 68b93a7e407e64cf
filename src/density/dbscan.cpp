// Three passes, each of which stops as soon as it can: find the core points, connect
// them, and attach the border points.
#include "density/dbscan.h"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include "distance/node_components.h"
#include "support/disjoint_sets.h"

namespace steady {

namespace {

class Dbscan {
 public:
  Dbscan(const NeighbourSearch& search, const DbscanOptions& options)
      : search_(search),
        layout_(search.get_layout()),
        options_(options),
        key_(search.distance_to_key(options.eps)),
        core_(layout_.get_block_count()),
        border_candidates_(layout_.get_block_count()),
        groups_(layout_.size()),
        sets_(layout_.size()) {}

  DbscanFit fit_clusters() {
    DbscanFit fit{std::vector<int>(layout_.size()),
                  std::vector<std::uint8_t>(layout_.size()), 0};
    if (!has_enough_weight()) return fit;
    search_.for_each_block("Core points",
                           [this](std::size_t block) { find_core_points(block); });
    connect_core_points();
    const std::vector<int> labels = number_clusters(fit.cluster_count);
    const NodeComponents cores(layout_, core_, [](std::size_t) { return 0; });
    search_.for_each_block("Border points", [&](std::size_t block) {
      const std::size_t start = layout_.get_block_start(block);
      for (const std::size_t row : SetBitRange{core_[block]}) {
        fit.labels[layout_.get_order()[start + row]] = labels[start + row];
        fit.is_core[layout_.get_order()[start + row]] = 1;
      }
      if (options_.border_points) attach_border_points(block, labels, cores, fit.labels);
    });
    return fit;
  }

 private:
  bool has_enough_weight() const {
    const double* const weights = options_.weights;
    if (weights == nullptr)
      return static_cast<double>(layout_.size()) >= options_.min_points;
    // A neighbourhood's sum may round higher than this one.
    return std::accumulate(weights, weights + layout_.size(), 0.0) * (1 + 1e-6) >=
           options_.min_points;
  }

  void find_core_points(std::size_t block) {
    std::array<double, kMaxBlock> totals{};
    BitMask has_neighbours = 0;
    Query query(block, layout_.get_row_mask(block), key_);
    const auto on_matches = [&](std::size_t other, const Matches& matches) {
      const std::size_t* const points =
          &layout_.get_order()[layout_.get_block_start(other)];
      BitMask is_core = 0;
      for (const std::size_t row : SetBitRange{matches.rows}) {
        const BitMask cols = matches.cols[row];
        if (options_.weights == nullptr) {
          totals[row] += static_cast<int>(count_bits(cols));
        } else {
          for (const std::size_t col : SetBitRange{cols}) {
            totals[row] += options_.weights[points[col]];
          }
        }
        has_neighbours |= BitMask{other != block || cols != make_bit_mask(row)} << row;
        is_core |= BitMask{totals[row] >= options_.min_points} << row;
      }
      query.rows &= ~is_core;
      if (other == block) store_own_matches(block, matches);
    };
    search_.scan(query, on_matches, nullptr);
    core_[block] = layout_.get_row_mask(block) & ~query.rows;
    border_candidates_[block] = query.rows & has_neighbours;
    connect_within_block(block);
  }

  // Every scan starts with its own block, so these are complete.
  void store_own_matches(std::size_t block, const Matches& matches) {
    std::copy_n(matches.cols.begin(), count_bits(layout_.get_row_mask(block)),
                &groups_[layout_.get_block_start(block)]);
  }

  // Turns each core point's neighbours in its block into the group that it reaches there.
  void connect_within_block(std::size_t block) {
    const std::size_t start = layout_.get_block_start(block);
    for (BitMask remaining = core_[block]; remaining != 0;) {
      const std::size_t first = find_lowest_bit(remaining);
      BitMask group = make_bit_mask(first);
      for (BitMask frontier = group; frontier != 0 && group != remaining;) {
        BitMask reached = 0;
        for (const std::size_t row : SetBitRange{frontier})
          reached |= groups_[start + row];
        frontier = reached & remaining & ~group;
        group |= frontier;
      }
      for (const std::size_t row : SetBitRange{group}) groups_[start + row] = group;
      remaining &= ~group;
    }
  }

  // A group is represented by its first point.
  std::size_t get_representative(std::size_t block, std::size_t row) const {
    const std::size_t start = layout_.get_block_start(block);
    return start + find_lowest_bit(groups_[start + row]);
  }

  void unite_matches(std::size_t block, std::size_t other, const Matches& matches) {
    for (BitMask rows = matches.rows; rows != 0;) {
      const std::size_t first = find_lowest_bit(rows);
      const BitMask group = groups_[layout_.get_block_start(block) + first];
      BitMask cols = 0;
      for (const std::size_t row : SetBitRange{rows & group}) cols |= matches.cols[row];
      for (cols &= core_[other]; cols != 0;) {
        const std::size_t col = find_lowest_bit(cols);
        sets_.unite(get_representative(block, first), get_representative(other, col));
        cols &= ~groups_[layout_.get_block_start(other) + col];
      }
      rows &= ~group;
    }
  }

  // The `rows` that are not yet in one set with the point at `position`.
  BitMask find_unconnected_rows(std::size_t position, std::size_t block, BitMask rows) {
    const std::size_t set = sets_.find_root(position);
    for (BitMask remaining = rows; remaining != 0;) {
      const BitMask group =
          groups_[layout_.get_block_start(block) + find_lowest_bit(remaining)];
      if (sets_.find_root(get_representative(block, find_lowest_bit(remaining))) == set)
        rows &= ~group;
      remaining &= ~group;
    }
    return rows;
  }

  void connect_to_blocks(std::size_t block, Range others, const RowFilter& row_filter) {
    Query query(block, core_[block], key_);
    query.block_range = others;
    const auto on_matches = [&](std::size_t other, const Matches& matches) {
      unite_matches(block, other, matches);
    };
    search_.scan(query, on_matches, row_filter);
  }

  // Joining each block to the next makes one set of any node narrower than eps. The full
  // pass then skips such a node whole, which keeps a large eps from being quadratic.
  void connect_core_points() {
    search_.for_each_block("Clusters", [this](std::size_t block) {
      connect_to_blocks(block, {block + 1, block + 2}, nullptr);
    });
    const NodeComponents nodes(
        layout_, core_, [this](std::size_t position) { return find_set(position); });
    search_.for_each_block("Clusters", [&](std::size_t block) {
      connect_to_blocks(block, {block + 2, layout_.get_block_count()},
                        [&](BlockNode node, BitMask rows) -> BitMask {
                          if (nodes.is_empty(node)) return 0;
                          return nodes.is_mixed(node)
                                     ? rows
                                     : find_unconnected_rows(nodes.get_component(node),
                                                             block, rows);
                        });
    });
  }

  std::size_t find_set(std::size_t position) {
    // The block size is a power of two.
    const std::size_t start = position & ~(layout_.get_block_size() - 1);
    return sets_.find_root(start + find_lowest_bit(groups_[position]));
  }

  // The cluster at each position of a core point.
  std::vector<int> number_clusters(int& cluster_count) {
    std::vector<int> labels(layout_.size());
    // A set's root comes before its other members, so it is numbered first.
    Indices first_points;
    for (std::size_t block = 0; block < layout_.get_block_count(); ++block) {
      for (const std::size_t row : SetBitRange{core_[block]}) {
        const std::size_t position = layout_.get_block_start(block) + row;
        const std::size_t root = find_set(position);
        if (root == position) {
          first_points.push_back(layout_.size());
          labels[root] = static_cast<int>(first_points.size());
        }
        labels[position] = labels[root];
        std::size_t& first = first_points[labels[root] - 1];
        first = std::min(first, layout_.get_order()[position]);
      }
    }
    Indices ranking = make_index_sequence(first_points.size());
    std::sort(ranking.begin(), ranking.end(), [&](std::size_t a, std::size_t b) {
      return first_points[a] < first_points[b];
    });
    std::vector<int> numbers(ranking.size() + 1);
    for (const std::size_t set : ranking) numbers[set + 1] = ++cluster_count;
    for (int& label : labels) label = numbers[label];
    return labels;
  }

  void attach_border_points(std::size_t block, const std::vector<int>& labels,
                            const NodeComponents& cores, std::vector<int>& result) const {
    constexpr int kUnattached = std::numeric_limits<int>::max();
    std::array<int, kMaxBlock> min_labels;
    min_labels.fill(kUnattached);
    Query query(block, border_candidates_[block], key_);
    const auto on_matches = [&](std::size_t other, const Matches& matches) {
      for (const std::size_t row : SetBitRange{matches.rows}) {
        for (const std::size_t col : SetBitRange{matches.cols[row] & core_[other]}) {
          min_labels[row] =
              std::min(min_labels[row], labels[layout_.get_block_start(other) + col]);
        }
        if (min_labels[row] == 1) query.rows &= ~make_bit_mask(row);
      }
    };
    search_.scan(query, on_matches, [&](BlockNode node, BitMask rows) {
      return cores.is_empty(node) ? 0 : rows;
    });
    for (const std::size_t row : SetBitRange{border_candidates_[block]}) {
      if (min_labels[row] == kUnattached) continue;
      result[layout_.get_order()[layout_.get_block_start(block) + row]] = min_labels[row];
    }
  }

  const NeighbourSearch& search_;
  const BlockLayout& layout_;
  const DbscanOptions options_;
  const double key_;
  std::vector<BitMask> core_;               // by block
  std::vector<BitMask> border_candidates_;  // by block: not core, but with a neighbour
  // By position: the core points of its block that a core point is connected to there.
  Buffer<BitMask> groups_;
  DisjointSets sets_;  // of the groups' representatives
};

}  // namespace

std::vector<DbscanFit> fit_dbscan(const NeighbourSearch& search,
                                  const std::vector<DbscanOptions>& settings) {
  Indices descending_order = make_index_sequence(settings.size());
  std::sort(
      descending_order.begin(), descending_order.end(),
      [&](std::size_t a, std::size_t b) { return settings[a].eps > settings[b].eps; });
  std::vector<DbscanFit> fits(settings.size());
  std::unique_ptr<NeighbourSearch> cached_search;
  double attempted_eps = -1;
  for (const std::size_t i : descending_order) {
    if (!cached_search && search.is_scan_expensive() &&
        settings[i].eps != attempted_eps) {
      attempted_eps = settings[i].eps;
      cached_search = make_cached_search(search, search.distance_to_key(attempted_eps));
    }
    fits[i] = Dbscan(cached_search ? *cached_search : search, settings[i]).fit_clusters();
  }
  return fits;
}

}  // namespace steady
