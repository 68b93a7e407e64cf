// Under Ward's criterion a merge brings no cluster nearer to a third. So two clusters
// that are each other's nearest may merge at once, and a nearest neighbour stays so until
// it merges (Murtagh 1983). Following neighbours finds such pairs in about 3n searches.
// Many chains are followed side by side, so that a search is a whole tile of rows.
#include "hclust/ward_chains.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "distance/distances.h"
#include "hclust/ward_centroids.h"
#include "hclust/ward_search.h"
#include "support/constants.h"
#include "support/parallel.h"

namespace steady {

namespace {

constexpr std::size_t kNone = std::numeric_limits<std::size_t>::max();

class NeighbourChains {
 public:
  NeighbourChains(const Panels& points, NearTiePolicy near_tie_policy)
      : centroids_(points),
        aborts_on_near_tie_(near_tie_policy == NearTiePolicy::kAbort),
        slack_(aborts_on_near_tie_ ? centroids_.compute_rounding_bound() : 0),
        slot_clusters_(make_index_sequence(points.size())),
        chains_(Tile::kRows) {
    clusters_.reserve(2 * points.size());
    for (std::size_t point = 0; point < points.size(); ++point) {
      clusters_.push_back({point, point, 0});
    }
  }

  std::vector<Edge> run_merges() {
    Progress progress("Tree", count_pairs(centroids_.size()));
    // Chains that converge on one cluster invalidate each other's searches. Each merge
    // adds four searches to a budget, and fewer chains run while the budget is low.
    constexpr std::size_t kMinChainCount = 4;
    constexpr std::size_t kMaxBudget = 16 * Tile::kRows;
    std::size_t budget = kMaxBudget;
    while (centroids_.size() > 1) {
      const std::size_t previous_count = centroids_.size();
      const std::size_t active_count =
          std::clamp(budget / 8, kMinChainCount, chains_.size());
      Indices tails;
      for (std::size_t chain = 0; chain < active_count; ++chain) {
        const std::size_t tail = extend_chain(chains_[chain]);
        if (tail != kNone) tails.push_back(tail);
      }
      const std::size_t searches = find_neighbours(tails);
      if (is_aborted_) return {};
      const std::size_t merged = previous_count - centroids_.size();
      budget = std::clamp(budget + 4 * merged, searches, kMaxBudget) - searches;
      progress.advance(merged * previous_count);
    }
    sort_by_length(edges_);
    for (std::size_t step = 1; step < edges_.size(); ++step) {
      check_near_tie(edges_[step - 1].length / 2, edges_[step].length / 2);
    }
    return is_aborted_ ? std::vector<Edge>() : std::move(edges_);
  }

 private:
  struct ChainCluster {
    std::size_t slot;  // kNone once it has merged
    std::size_t point;
    double height;
    std::size_t neighbour = kNone;
    double cost = kInfinity;
  };

  void check_near_tie(double cost, double second_cost) {
    if (aborts_on_near_tie_ && std::sqrt(second_cost) - std::sqrt(cost) <= slack_)
      is_aborted_ = true;
  }

  bool is_current(std::size_t id) const {
    return id != kNone && clusters_[id].slot != kNone;
  }

  // Extends `chain` and merges at its tail until a search is needed. Returns the cluster
  // whose neighbour must be searched for.
  std::size_t extend_chain(Indices& chain) {
    while (centroids_.size() > 1) {
      while (!chain.empty() && !is_current(chain.back())) chain.pop_back();
      if (chain.empty()) {
        next_start_ = (next_start_ + 1) % centroids_.size();
        chain.push_back(slot_clusters_[next_start_]);
      }
      const ChainCluster& tail = clusters_[chain.back()];
      if (!is_current(tail.neighbour)) return chain.back();
      const ChainCluster& next = clusters_[tail.neighbour];
      if (is_current(next.neighbour) && next.cost >= tail.cost) {
        merge(chain.back(), tail.neighbour);
      } else {
        chain.push_back(tail.neighbour);
      }
    }
    return kNone;
  }

  std::size_t find_neighbours(const Indices& tails) {
    Indices slots;
    for (const std::size_t tail : tails) {
      if (is_current(tail)) slots.push_back(clusters_[tail].slot);
    }
    std::sort(slots.begin(), slots.end());
    slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
    const std::vector<WardPartner> partners =
        find_ward_partners(centroids_, slots, slack_);
    for (std::size_t i = 0; i < slots.size(); ++i) {
      const WardPartner& found = partners[i];
      ChainCluster& cluster = clusters_[slot_clusters_[slots[i]]];
      cluster.neighbour = slot_clusters_[found.slot];
      cluster.cost = found.cost;
      check_near_tie(found.cost, found.second_cost);
    }
    return slots.size();
  }

  void merge(std::size_t first, std::size_t second) {
    const ChainCluster a = clusters_[first];
    const ChainCluster b = clusters_[second];
    // Rounding must not sort a merge before those that it joins.
    const double height = std::max({2 * a.cost, a.height, b.height});
    edges_.push_back({a.point, b.point, height});
    const auto [kept, removed] = std::minmax(a.slot, b.slot);
    centroids_.merge(kept, removed);
    slot_clusters_[removed] = slot_clusters_[centroids_.size()];
    clusters_[slot_clusters_[removed]].slot = removed;
    clusters_[first].slot = clusters_[second].slot = kNone;
    slot_clusters_[kept] = clusters_.size();
    clusters_.push_back({kept, a.point, height});
  }

  WardCentroids centroids_;
  bool aborts_on_near_tie_;
  double slack_;
  bool is_aborted_ = false;
  std::vector<ChainCluster> clusters_;  // current and merged
  Indices slot_clusters_;               // the cluster in each slot
  std::vector<Indices> chains_;
  std::size_t next_start_ = 0;
  std::vector<Edge> edges_;
};

}  // namespace

std::vector<Edge> link_by_ward_chains(const Panels& points,
                                      NearTiePolicy near_tie_policy) {
  return NeighbourChains(points, near_tie_policy).run_merges();
}

}  // namespace steady
