#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/constants.h"

namespace steady::graph {

using NodeIndex = std::uint32_t;

// The nearest neighbours of each row, by increasing distance. Ties go to the lower index.
class NeighbourTable {
 public:
  static constexpr NodeIndex kEmptySlot = ~NodeIndex{0};

  NeighbourTable() = default;
  // Every slot starts empty, at an infinite distance.
  NeighbourTable(std::size_t row_count, std::size_t neighbour_count)
      : row_count_(row_count),
        neighbour_count_(neighbour_count),
        indices_(row_count * neighbour_count, kEmptySlot),
        distances_(row_count * neighbour_count, kInfinity) {}

  std::size_t get_row_count() const { return row_count_; }
  std::size_t get_neighbour_count() const { return neighbour_count_; }

  const NodeIndex* get_indices(std::size_t row) const {
    return indices_.data() + row * neighbour_count_;
  }
  NodeIndex* get_indices(std::size_t row) {
    return indices_.data() + row * neighbour_count_;
  }
  const double* get_distances(std::size_t row) const {
    return distances_.data() + row * neighbour_count_;
  }
  double* get_distances(std::size_t row) {
    return distances_.data() + row * neighbour_count_;
  }

  // No candidate beyond this distance can enter the row's list.
  double get_radius(std::size_t row) const {
    return get_distances(row)[neighbour_count_ - 1];
  }

  // Keeps `candidate` if it precedes the row's last neighbour. Each candidate may be
  // offered to a row once. Threads may insert into different rows.
  void insert_candidate(std::size_t row, std::size_t candidate, double distance) {
    NodeIndex* const row_indices = get_indices(row);
    double* const row_distances = get_distances(row);
    const auto precedes = [&](std::size_t slot) {
      return distance < row_distances[slot] ||
             (distance == row_distances[slot] && candidate < row_indices[slot]);
    };
    std::size_t slot = neighbour_count_ - 1;
    if (!precedes(slot)) return;
    for (; slot > 0 && precedes(slot - 1); --slot) {
      row_indices[slot] = row_indices[slot - 1];
      row_distances[slot] = row_distances[slot - 1];
    }
    row_indices[slot] = static_cast<NodeIndex>(candidate);
    row_distances[slot] = distance;
  }

  // Replaces each distance d by convert(d), which must be non-decreasing.
  template <typename Convert>
  void convert_distances(const Convert& convert) {
    for (double& distance : distances_) distance = convert(distance);
  }

 private:
  std::size_t row_count_ = 0;
  std::size_t neighbour_count_ = 0;
  std::vector<NodeIndex> indices_;
  std::vector<double> distances_;
};

}  // namespace steady::graph
