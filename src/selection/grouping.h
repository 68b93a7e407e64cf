#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "selection/group.h"

namespace steady::selection {

// A partition whose groups are compared in pairs, nearest first.
class Grouping {
 public:
  // Labels count from 1. A point with a lower one is excluded.
  Grouping(Points points, const std::vector<int>& labels, std::size_t min_size);

  // Merges groups until all are separated, as Magland and Barnett's ISO-SPLIT does. The
  // border between two groups that stay apart is moved to their valley, which splits a
  // cluster that straddled it.
  void merge_inseparable();

  // The score of the least separated pair: infinite with fewer than two groups.
  double compute_min_separation();

  // Scatter::compute_whitener() of all the groups together.
  Matrix compute_whitener() const;

  std::size_t count_groups() const;
  std::vector<int> get_labels() const;

 private:
  using Pair = std::pair<std::size_t, std::size_t>;

  struct Link {
    double squared_distance = 0;
    std::optional<double> score;
    int border_moves = 0;
  };

  Link& get_link(Pair pair) { return links_[pair.first * groups_.size() + pair.second]; }
  std::optional<Pair> find_nearest_unscored();
  void reset_link(Pair pair);
  // Discards the scores of the group's pairs that are below `kept_score`.
  void replace_group(std::size_t group, Indices members, double kept_score);

  Points points_;
  std::size_t min_size_;
  std::vector<Group> groups_;  // empty once merged into another
  std::vector<Link> links_;    // above the diagonal
  std::vector<Pair> pairs_;    // of the remaining groups
};

}  // namespace steady::selection
