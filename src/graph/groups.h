#pragma once

#include <cstddef>
#include <vector>

#include "graph/neighbour_table.h"
#include "support/buffer.h"

namespace steady::graph {

// A group index, from 0, for each node.
using NodeLabels = std::vector<NodeIndex>;

// A borrowed array.
template <typename T>
struct Span {
  const T* first = nullptr;
  const T* last = nullptr;

  const T* begin() const { return first; }
  const T* end() const { return last; }
  std::size_t size() const { return static_cast<std::size_t>(last - first); }
};

// Values bucketed by group with a stable counting sort.
template <typename T>
class Buckets {
 public:
  // enumerate(emit) calls emit(group, value) for every value, and is called twice.
  template <typename Enumerate>
  Buckets(std::size_t group_count, const Enumerate& enumerate)
      : offsets_(group_count + 2) {
    enumerate([&](std::size_t group, const T&) { ++offsets_[group + 2]; });
    for (std::size_t i = 2; i < offsets_.size(); ++i) offsets_[i] += offsets_[i - 1];
    values_ = Buffer<T>(offsets_.back());
    enumerate([&](std::size_t group, const T& value) {
      values_[offsets_[group + 1]++] = value;
    });
  }

  std::size_t get_group_count() const { return offsets_.size() - 2; }
  Span<T> get_members(std::size_t group) const {
    return {values_.data() + offsets_[group], values_.data() + offsets_[group + 1]};
  }

 private:
  std::vector<std::size_t> offsets_;
  Buffer<T> values_;
};

// The members of each label, in increasing order.
class LabelGroups : public Buckets<NodeIndex> {
 public:
  LabelGroups(const NodeLabels& labels, std::size_t group_count)
      : Buckets(group_count, [&labels](const auto& emit) {
          for (NodeIndex node = 0; node < labels.size(); ++node) emit(labels[node], node);
        }) {}
};

// Renumbers `labels`, which are below labels.size(), in order of first appearance.
// Returns the number of groups.
inline std::size_t compact_labels(NodeLabels& labels) {
  constexpr NodeIndex kUnseen = ~NodeIndex{0};
  NodeLabels new_labels(labels.size(), kUnseen);
  NodeIndex group_count = 0;
  for (NodeIndex& label : labels) {
    if (new_labels[label] == kUnseen) new_labels[label] = group_count++;
    label = new_labels[label];
  }
  return group_count;
}

// R's outer[inner].
inline NodeLabels compose_labels(const NodeLabels& outer, NodeLabels inner) {
  for (NodeIndex& label : inner) label = outer[label];
  return inner;
}

}  // namespace steady::graph
