// A cluster's slot is its lowest point index. Under the tie rule of matrix_linkage.cpp,
// the clusters that join at one height form connected components, which merge in order
// of their lowest slot. That slot absorbs the rest of its component one cluster at a
// time, always the adjacent cluster with the lowest slot. The exception is its first
// merge, which uses a neighbour that was cached before that height was reached.
#include "hclust/single_ties.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "support/disjoint_sets.h"
#include "support/job.h"

namespace steady {

namespace {

class SingleTieResolver {
 public:
  explicit SingleTieResolver(const StoredDistances& distances)
      : distances_(distances),
        members_(distances.size()),
        is_adjacent_(distances.size()) {
    for (std::size_t point = 0; point < members_.size(); ++point) {
      members_[point] = {point};
    }
  }

  // `slots` are the clusters of one component, in descending order.
  void merge_component(Indices slots, double height) {
    const std::size_t root = slots.back();
    slots.pop_back();
    if (slots.size() == 1) return merge_clusters(root, slots.front(), height);

    const std::size_t cached = find_cached_neighbour(root, slots, height);
    std::vector<TieCandidate> candidates;
    for (const std::size_t slot : slots) {
      if (slot != cached) candidates.push_back({slot, members_[root].size()});
    }
    absorb_cluster(root, cached, height);
    while (!candidates.empty()) {
      auto next = candidates.end() - 1;
      for (; next != candidates.begin(); --next) {
        if (next - candidates.begin() > kPrefetchDistance) {
          prefetch_distance(members_[root].back(), (next - kPrefetchDistance)->slot);
        }
        if (test_adjacency(root, *next, height)) break;
      }
      absorb_cluster(root, next->slot, height);
      candidates.erase(next);
    }
  }

  std::vector<Edge> extract_merges() { return std::move(merges_); }

 private:
  struct TieCandidate {
    std::size_t slot;
    std::size_t
        tested_count;  // the prefix of the root's members known to be non-adjacent
  };

  static constexpr std::ptrdiff_t kPrefetchDistance = 16;

  void prefetch_distance(std::size_t a, std::size_t b) const {
    const double* const condensed = distances_.get_condensed();
    if (condensed == nullptr) return;
    __builtin_prefetch(
        condensed + get_condensed_index(members_.size(), std::min(a, b), std::max(a, b)));
  }

  // Appends the members of `removed`, so the indices of the root's members stay valid.
  void absorb_cluster(std::size_t root, std::size_t removed, double height) {
    const Indices absorbed = std::move(members_[removed]);
    members_[root].insert(members_[root].end(), absorbed.begin(), absorbed.end());
    merges_.push_back({root, removed, height});
  }

  void merge_clusters(std::size_t root, std::size_t removed, double height) {
    if (members_[root].size() < members_[removed].size()) {
      members_[root].swap(members_[removed]);
    }
    absorb_cluster(root, removed, height);
  }

  void count_reads(std::size_t count) {
    constexpr std::size_t kReadsPerInterruptCheck = std::size_t{1} << 16;
    read_count_ += count;
    if (read_count_ < kReadsPerInterruptCheck) return;
    read_count_ = 0;
    check_interrupt();
  }

  // Whether `point` is within `height` of a member of `root` from index `first` on. The
  // newest members are tested first, since they are the likeliest to be adjacent.
  bool is_within_height(std::size_t point, std::size_t root, std::size_t first,
                        double height) {
    const Indices& members = members_[root];
    count_reads(members.size() - first);
    for (std::size_t i = members.size(); i-- > first;) {
      if (distances_(members[i], point) <= height) return true;
    }
    return false;
  }

  // Sets is_adjacent_ for those of `points` within `height` of a member of `root`, and
  // returns the lowest. The members tend to have the lower indices, so the inner loop
  // reads along a row of the `dist`.
  std::size_t flag_adjacent_points(std::size_t root, Indices points, double height) {
    std::fill(is_adjacent_.begin(), is_adjacent_.end(), 0);
    std::size_t lowest = members_.size();
    for (const std::size_t member : members_[root]) {
      count_reads(points.size());
      std::size_t remaining_count = 0;
      for (const std::size_t point : points) {
        if (distances_(member, point) <= height) {
          is_adjacent_[point] = 1;
          lowest = std::min(lowest, point);
        } else {
          points[remaining_count++] = point;
        }
      }
      points.resize(remaining_count);
    }
    return lowest;
  }

  bool test_adjacency(std::size_t root, TieCandidate& candidate, double height) {
    if (is_adjacent_[candidate.slot] != 0) return true;
    const std::size_t first =
        std::exchange(candidate.tested_count, members_[root].size());
    for (const std::size_t point : members_[candidate.slot]) {
      if (is_within_height(point, root, first, height)) return true;
    }
    return false;
  }

  // The neighbour of `root` is recomputed only when it or `root` merges, so the earlier
  // merges are replayed on the points adjacent to `root`. Afterwards is_adjacent_ flags
  // exactly those of `slots` that are adjacent to `root`.
  std::size_t find_cached_neighbour(std::size_t root, const Indices& slots,
                                    double height) {
    Indices points;
    for (auto slot = slots.rbegin(); slot != slots.rend(); ++slot) {
      points.insert(points.end(), members_[*slot].begin(), members_[*slot].end());
    }
    const bool has_merged = members_[root].size() + points.size() > 1 + slots.size();
    std::size_t lowest = flag_adjacent_points(root, std::move(points), height);
    if (!has_merged) return lowest;
    count_reads(merges_.size());
    std::size_t cached = lowest;
    for (const Edge& merge : merges_) {
      if (is_adjacent_[merge.to] != 0) {
        is_adjacent_[merge.from] = 1;
        lowest = std::min(lowest, merge.from);
      }
      if (merge.from == root || merge.from == cached || merge.to == cached) {
        cached = lowest;
      }
    }
    return cached;
  }

  const StoredDistances& distances_;
  std::vector<Indices> members_;  // by slot
  std::vector<char> is_adjacent_;
  std::vector<Edge> merges_;  // from the kept slot to the removed one
  std::size_t read_count_ = 0;
};

}  // namespace

std::vector<Edge> order_tied_single_merges(const StoredDistances& distances,
                                           const std::vector<Edge>& sorted_edges) {
  SingleTieResolver resolver(distances);
  DisjointSets clusters(distances.size());
  std::vector<std::pair<std::size_t, std::size_t>> joined;  // (component, slot)
  for (auto first = sorted_edges.begin(); first != sorted_edges.end();) {
    const double height = first->length;
    const auto last = std::find_if(first, sorted_edges.end(), [height](const Edge& edge) {
      return edge.length != height;
    });
    joined.clear();
    for (auto edge = first; edge != last; ++edge) {
      joined.emplace_back(0, clusters.find_root(edge->from));
      joined.emplace_back(0, clusters.find_root(edge->to));
    }
    for (; first != last; ++first) clusters.unite(first->from, first->to);
    for (auto& [component, slot] : joined) component = clusters.find_root(slot);
    std::sort(joined.begin(), joined.end());
    joined.erase(std::unique(joined.begin(), joined.end()), joined.end());
    for (std::size_t i = 0; i < joined.size();) {
      Indices slots;
      for (const std::size_t component = joined[i].first;
           i < joined.size() && joined[i].first == component; ++i) {
        slots.push_back(joined[i].second);
      }
      std::reverse(slots.begin(), slots.end());
      resolver.merge_component(std::move(slots), height);
    }
  }
  return resolver.extract_merges();
}

}  // namespace steady
