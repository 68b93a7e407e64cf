// The edges within a small radius of each point. In few dimensions they hold nearly all
// edges of a minimum spanning tree, and one pass of a search finds them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "distance/neighbour_search.h"
#include "support/constants.h"
#include "tree/spanning_tree.h"

namespace steady {

// The short edges of one block of a search.
class ShortEdges {
 public:
  // A length for each row of the block, and a spare element.
  using RowLengths = std::array<double, kMaxBlock + 1>;

  ShortEdges() = default;
  // Lists no edge if `block` is not full, or if the density around it varies too much for
  // one radius.
  ShortEdges(const NeighbourSearch& search, std::size_t block);

  bool empty() const { return edges_.empty(); }
  // A lower bound on the length of each edge of the block's points that was not listed.
  double get_min_unlisted_length() const { return min_unlisted_length_; }

  // Discards the edges whose two positions have equal `components`.
  void discard_internal(const std::vector<std::uint32_t>& components);
  // The length of each row's shortest edge, or infinity.
  RowLengths find_min_lengths() const;
  // The edges from each row that are no longer than its element of `limits`.
  std::vector<PositionEdge> select_within(RowLengths limits) const;

 private:
  // The positions of other blocks all map to the spare element of RowLengths.
  std::size_t get_row(std::size_t position) const;

  Range positions_;
  std::vector<PositionEdge> edges_;  // an edge within the block is listed once
  double min_unlisted_length_ = -kInfinity;
};

}  // namespace steady
