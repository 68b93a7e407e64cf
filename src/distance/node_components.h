#pragma once

#include <cstddef>
#include <vector>

#include "distance/neighbour_search.h"

namespace steady {

// Records which search nodes lie entirely in one component, so a scan can prune them.
class NodeComponents {
 public:
  // members[block] selects the points of each block to consider, and
  // get_point_component(position) returns a point's component.
  template <typename Component>
  NodeComponents(const BlockLayout& layout, const std::vector<BitMask>& members,
                 const Component& get_point_component)
      : nodes_(layout.reduce_nodes(
            [&](std::size_t block) {
              std::size_t shared = kEmpty;
              for (const std::size_t row : SetBitRange{members[block]}) {
                shared = merge_components(
                    shared, get_point_component(layout.get_block_start(block) + row));
                if (shared == kMixed) break;
              }
              return shared;
            },
            merge_components)) {}

  bool is_empty(BlockNode node) const { return get_component(node) == kEmpty; }
  bool is_mixed(BlockNode node) const { return get_component(node) == kMixed; }
  // `node` must be neither empty nor mixed.
  std::size_t get_component(BlockNode node) const { return nodes_[node.get_id()]; }

 private:
  static constexpr std::size_t kEmpty = ~std::size_t{0};
  static constexpr std::size_t kMixed = kEmpty - 1;

  static std::size_t merge_components(std::size_t a, std::size_t b) {
    if (a == kEmpty || a == b) return b;
    return b == kEmpty ? a : kMixed;
  }

  std::vector<std::size_t> nodes_;
};

}  // namespace steady
