#include "selection/grouping.h"

#include <algorithm>
#include <iterator>

#include "selection/scatter.h"
#include "selection/separation.h"
#include "support/constants.h"
#include "support/job.h"

namespace steady::selection {

namespace {

// A border need not converge, so its moves are limited.
constexpr int kMaxBorderMoves = 3;

}  // namespace

Grouping::Grouping(Points points, const std::vector<int>& labels, std::size_t min_size)
    : points_(points), min_size_(min_size), groups_(make_groups(points, labels)) {
  links_.resize(groups_.size() * groups_.size());
  for (std::size_t a = 0; a < groups_.size(); ++a) {
    for (std::size_t b = a + 1; b < groups_.size(); ++b) {
      pairs_.emplace_back(a, b);
      reset_link(pairs_.back());
    }
  }
}

void Grouping::reset_link(Pair pair) {
  get_link(pair).score.reset();
  get_link(pair).squared_distance =
      compute_squared_distance(groups_[pair.first].centre.data(),
                               groups_[pair.second].centre.data(), points_.row_count);
}

void Grouping::replace_group(std::size_t group, Indices members, double kept_score) {
  const auto has_group = [group](Pair pair) {
    return pair.first == group || pair.second == group;
  };
  if (members.empty()) {
    groups_[group] = {};
    pairs_.erase(std::remove_if(pairs_.begin(), pairs_.end(), has_group), pairs_.end());
    return;
  }
  groups_[group] = Group(points_, std::move(members));
  for (const Pair& pair : pairs_) {
    if (has_group(pair) && get_link(pair).score.value_or(0) < kept_score)
      reset_link(pair);
  }
}

std::optional<Grouping::Pair> Grouping::find_nearest_unscored() {
  check_interrupt();
  std::optional<Pair> nearest;
  for (const Pair& pair : pairs_) {
    if (get_link(pair).score) continue;
    if (!nearest ||
        get_link(pair).squared_distance < get_link(*nearest).squared_distance) {
      nearest = pair;
    }
  }
  return nearest;
}

void Grouping::merge_inseparable() {
  while (const std::optional<Pair> pair = find_nearest_unscored()) {
    const Group& first = groups_[pair->first];
    const Group& second = groups_[pair->second];
    Separation separation = compute_separation(points_, first, second, min_size_);
    if (separation.score < kSeparationThreshold) {
      Indices both;
      std::merge(first.members.begin(), first.members.end(), second.members.begin(),
                 second.members.end(), std::back_inserter(both));
      replace_group(pair->second, {}, kInfinity);
      replace_group(pair->first, std::move(both), kInfinity);
    } else if (separation.first != first.members &&
               get_link(*pair).border_moves < kMaxBorderMoves) {
      ++get_link(*pair).border_moves;
      // A border moves few rows, so decisively separated pairs are not tested again.
      replace_group(pair->first, std::move(separation.first), kDecisiveScore);
      replace_group(pair->second, std::move(separation.second), kDecisiveScore);
    } else {
      get_link(*pair).score = separation.score;
    }
  }
}

double Grouping::compute_min_separation() {
  while (const std::optional<Pair> pair = find_nearest_unscored()) {
    const double score = compute_separation(points_, groups_[pair->first],
                                            groups_[pair->second], min_size_)
                             .score;
    if (score == 0) return 0;
    get_link(*pair).score = score;
  }
  double min_score = kInfinity;
  for (const Pair& pair : pairs_)
    min_score = std::min(min_score, get_link(pair).score.value_or(0));
  return min_score;
}

Matrix Grouping::compute_whitener() const {
  std::vector<const Group*> remaining;
  for (const Group& group : groups_) {
    if (group.size() > 0) remaining.push_back(&group);
  }
  return Scatter(Residuals(points_, remaining)).compute_whitener();
}

std::size_t Grouping::count_groups() const {
  return std::count_if(groups_.begin(), groups_.end(),
                       [](const Group& group) { return group.size() > 0; });
}

std::vector<int> Grouping::get_labels() const {
  std::vector<int> labels(points_.col_count);
  int label = 0;
  for (const Group& group : groups_) {
    if (group.size() > 0) ++label;
    for (const std::size_t point : group.members) labels[point] = label;
  }
  return labels;
}

}  // namespace steady::selection
