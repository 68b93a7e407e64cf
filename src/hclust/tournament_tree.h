#pragma once

#include <cstddef>
#include <vector>

#include "support/constants.h"

namespace steady {

// The minimum of a set of mutable keys. Ties go to the lowest index.
class TournamentTree {
 public:
  // Every key starts infinite.
  explicit TournamentTree(std::size_t count = 0) {
    while (first_leaf_ < count) first_leaf_ *= 2;
    nodes_.assign(2 * first_leaf_, {kInfinity, 0});
  }

  std::size_t get_min_index() const { return nodes_[1].index; }
  double get_min_key() const { return nodes_[1].key; }
  double get_key(std::size_t index) const { return nodes_[first_leaf_ + index].key; }

  void set_key(std::size_t index, double key) {
    std::size_t node = first_leaf_ + index;
    if (nodes_[node].key == key) return;
    nodes_[node] = {key, index};
    while ((node /= 2) > 0) {
      const bool is_right_smaller = nodes_[2 * node + 1].key < nodes_[2 * node].key;
      const TournamentNode best =
          nodes_[2 * node + static_cast<std::size_t>(is_right_smaller)];
      if (best.index != index && best.index == nodes_[node].index &&
          best.key == nodes_[node].key) {
        return;
      }
      nodes_[node] = best;
    }
  }

 private:
  struct TournamentNode {
    double key;
    std::size_t index;
  };

  std::size_t first_leaf_ = 1;
  std::vector<TournamentNode> nodes_;
};

}  // namespace steady
