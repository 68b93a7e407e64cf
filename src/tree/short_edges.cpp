#include "tree/short_edges.h"

#include <algorithm>
#include <cmath>

namespace steady {

namespace {

constexpr std::size_t kSampleRowCount = 4;
// The mean number of points of its own block within the radius of a point, itself
// included.
constexpr std::size_t kNeighbourCount = 5;
constexpr std::size_t kMaxEdgeCount = 512;

// The radius, as a key, from the distances of a few rows to their own full block.
double estimate_radius(const NeighbourSearch& search, std::size_t block) {
  const std::size_t size = search.get_layout().get_block_size();
  Query query(block, make_low_bits_mask(kSampleRowCount) << (size / 2), kInfinity);
  query.block_range = {block, block + 1};
  std::array<double, kSampleRowCount * kMaxBlock> keys;
  double* end = keys.data();
  const auto copy_keys = [&](std::size_t, const Matches& matches) {
    for (const std::size_t row : SetBitRange{matches.rows}) {
      end = std::copy_n(&matches.keys[row * kMaxBlock], size, end);
    }
  };
  search.scan(query, copy_keys, nullptr);
  double* const quantile = keys.data() + kSampleRowCount * kNeighbourCount;
  std::nth_element(keys.data(), quantile, end);
  return *quantile;
}

}  // namespace

ShortEdges::ShortEdges(const NeighbourSearch& search, std::size_t block) {
  const BlockLayout& layout = search.get_layout();
  positions_ = {layout.get_block_start(block), layout.get_block_start(block + 1)};
  if (positions_.end > layout.size()) return;
  const double radius = estimate_radius(search, block);

  std::array<PositionEdge, kMaxEdgeCount + kMaxBlock> edges;
  std::size_t count = 0;
  Query query(block, layout.get_row_mask(block), radius);
  const auto append_edges = [&](std::size_t other, const Matches& matches) {
    const std::size_t other_start = layout.get_block_start(other);
    for (const std::size_t row : SetBitRange{matches.rows}) {
      const BitMask repeated = other == block ? make_low_bits_mask(row + 1) : 0;
      for (const std::size_t col : SetBitRange{matches.cols[row] & ~repeated}) {
        edges[count++] = make_position_edge(positions_.begin + row, other_start + col,
                                            matches.key(row, col));
      }
      if (count > kMaxEdgeCount) {
        query.rows = 0;
        return;
      }
    }
  };
  search.scan(query, append_edges, nullptr);
  if (count > kMaxEdgeCount) return;

  edges_.assign(edges.data(), edges.data() + count);
  min_unlisted_length_ = search.key_to_distance(radius);
  if (!search.has_squared_keys()) return;
  for (PositionEdge& edge : edges_) edge.length = std::sqrt(edge.length);
}

// The loops over the edges are branch-free, because their comparisons are unpredictable.
void ShortEdges::discard_internal(const std::vector<std::uint32_t>& components) {
  std::size_t count = 0;
  for (const PositionEdge edge : edges_) {
    edges_[count] = edge;
    count += components[edge.from] != components[edge.to] ? 1 : 0;
  }
  edges_.resize(count);
}

std::size_t ShortEdges::get_row(std::size_t position) const {
  return std::min(position - positions_.begin, positions_.size());
}

ShortEdges::RowLengths ShortEdges::find_min_lengths() const {
  RowLengths lengths;
  lengths.fill(kInfinity);
  for (const PositionEdge& edge : edges_) {
    lengths[get_row(edge.from)] = std::min(lengths[get_row(edge.from)], edge.length);
    lengths[get_row(edge.to)] = std::min(lengths[get_row(edge.to)], edge.length);
  }
  return lengths;
}

std::vector<PositionEdge> ShortEdges::select_within(RowLengths limits) const {
  limits[positions_.size()] = -kInfinity;
  std::array<PositionEdge, 2 * kMaxEdgeCount> selected;
  std::size_t count = 0;
  for (const PositionEdge& edge : edges_) {
    selected[count] = edge;
    count += edge.length <= limits[get_row(edge.from)] ? 1 : 0;
    selected[count] = {edge.to, edge.from, edge.length};
    count += edge.length <= limits[get_row(edge.to)] ? 1 : 0;
  }
  return {selected.data(), selected.data() + count};
}

}  // namespace steady
