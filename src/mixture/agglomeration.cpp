// Each cluster remembers its best partners among the clusters formed before it. When they
// have all gone, its cost is still a lower bound, and it looks again only once that bound
// is the least. A look is a vector scan that leaves out the determinants, and the few
// pairs that pass are costed exactly. So there is no n by n table and no search of one.
#include "mixture/agglomeration.h"

#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "mixture/merge_criterion.h"
#include "simd/mixture_kernels.h"
#include "support/constants.h"
#include "support/job.h"

namespace steady::mixture {

namespace {

constexpr std::size_t kNone = std::numeric_limits<std::size_t>::max();

// The live clusters, oldest first, as the scan reads them.
class ActiveClusters {
 public:
  ActiveClusters(std::size_t rows, std::size_t columns)
      : stride_(round_up(2 * rows, 16) + 5 * simd::kWidestLanes),
        col_count_(columns),
        values_(stride_ * (columns + 3), 1),
        positions_(2 * rows) {}

  std::size_t get_id(std::size_t position) const { return ids_[position]; }
  std::size_t get_capacity() const { return stride_; }

  void add(std::size_t id, const MergeCluster& cluster) {
    const std::size_t position = positions_[id] = ids_.size();
    ids_.push_back(id);
    for (std::size_t j = 0; j < col_count_; ++j) {
      get_array(j)[position] = cluster.scaled_sum[j] / std::sqrt(cluster.size);
    }
    get_array(col_count_)[position] = cluster.size;
    get_array(col_count_ + 1)[position] = cluster.trace;
    get_array(col_count_ + 2)[position] = cluster.term;
  }

  void remove(std::size_t id) {
    constexpr std::size_t kActivePerGap = 8;
    ids_[positions_[id]] = kNone;
    get_array(col_count_ + 2)[positions_[id]] = -kInfinity;
    if (++gap_count_ * kActivePerGap > ids_.size()) compact_arrays();
  }

  // The clusters before `id`, whose own place is their count.
  simd::ClusterArrays get_clusters_before(std::size_t id) {
    return {get_array(0),
            stride_,
            col_count_,
            get_array(col_count_),
            get_array(col_count_ + 1),
            get_array(col_count_ + 2),
            positions_[id]};
  }

 private:
  double* get_array(std::size_t index) { return &values_[index * stride_]; }

  void compact_arrays() {
    std::size_t retained = 0;
    for (std::size_t position = 0; position < ids_.size(); ++position) {
      if (ids_[position] == kNone) continue;
      for (std::size_t j = 0; j < col_count_ + 3; ++j)
        get_array(j)[retained] = get_array(j)[position];
      ids_[retained] = ids_[position];
      positions_[ids_[retained]] = retained;
      ++retained;
    }
    ids_.resize(retained);
    gap_count_ = 0;
  }

  std::size_t stride_;
  std::size_t col_count_;
  Values values_;
  Indices ids_;
  Indices positions_;
  std::size_t gap_count_ = 0;
};

class ModelAgglomeration {
 public:
  ModelAgglomeration(MatrixView x, bool is_spherical, VectorAlgebra algebra)
      : row_count_(x.row_count),
        criterion_(x, is_spherical, algebra),
        active_(x.row_count, x.col_count),
        bounds_(active_.get_capacity()),
        slots_(make_index_sequence(x.row_count)),
        first_rows_(slots_) {
    nodes_.reserve(2 * x.row_count);
    for (std::size_t i = 0; i < x.row_count; ++i) add(criterion_.make_singleton(x, i), i);
  }

  std::size_t count_active() const { return slots_.size(); }
  const Indices& get_merges() const { return merges_; }

  void merge_best_pair() {
    const auto [older, newer] = find_best_pair();
    const std::size_t id = nodes_.size();
    MergeCluster merged = criterion_.merge_clusters(
        nodes_[older].cluster, nodes_[newer].cluster, newer + 1 == id,
        nodes_[older].slot < nodes_[newer].slot);
    const auto [retained, vacated] =
        std::minmax({nodes_[older].slot, nodes_[newer].slot});
    const auto [low_row, high_row] =
        std::minmax({first_rows_[older], first_rows_[newer]});
    merges_.insert(merges_.end(), {low_row, high_row});
    first_rows_.push_back(low_row);
    slots_[vacated] = slots_.back();
    nodes_[slots_[vacated]].slot = vacated;
    slots_.pop_back();
    slots_[retained] = id;
    for (const std::size_t part : {older, newer}) {
      queue_.erase({nodes_[part].cost, part});
      active_.remove(part);
      nodes_[part] = {};
      nodes_[part].parent = id;
    }
    add(std::move(merged), retained);
  }

  Indices get_labels() const {
    Indices roots(nodes_.size());
    for (std::size_t id = nodes_.size(); id-- > 0;) {
      roots[id] = nodes_[id].parent == kNone ? id : roots[nodes_[id].parent];
    }
    Indices numbers(nodes_.size(), kNone);
    Indices labels(row_count_);
    std::size_t count = 0;
    for (std::size_t i = 0; i < row_count_; ++i) {
      if (numbers[roots[i]] == kNone) numbers[roots[i]] = count++;
      labels[i] = numbers[roots[i]];
    }
    return labels;
  }

 private:
  struct Node {
    MergeCluster cluster;
    std::size_t slot = 0;
    std::size_t parent = kNone;
    double cost = kInfinity;
    Indices partners;
  };

  void add(MergeCluster cluster, std::size_t slot) {
    active_.add(nodes_.size(), cluster);
    nodes_.push_back({std::move(cluster), slot, kNone, kInfinity, {}});
    find_partners(nodes_.size() - 1);
  }

  void find_partners(std::size_t id) {
    // Far more than the scan's rounding, for terms as large as a few thousand rows give.
    constexpr double kTolerance = 1e-8;
    check_interrupt();
    const simd::MixtureKernels& kernels = simd::mixture_kernels();
    Node& node = nodes_[id];
    queue_.erase({node.cost, id});
    node.cost = kInfinity;
    node.partners.clear();
    const simd::ClusterArrays older = active_.get_clusters_before(id);
    double* const bounds = bounds_.data();
    const double minimum =
        kernels.merge_bounds(older, older.count, criterion_.get_ridge(), bounds);
    if (!(minimum < kInfinity)) return;

    const auto evaluate_up_to = [&](const double& limit) {
      for (std::size_t position = 0;
           (position = kernels.next_at_most(bounds, position, older.count,
                                            limit + kTolerance)) < older.count;
           ++position) {
        bounds[position] = kInfinity;
        const double cost = criterion_.compute_cost(
            nodes_[active_.get_id(position)].cluster, node.cluster);
        if (cost < node.cost) node.partners.clear();
        if (cost <= node.cost) node.partners.push_back(active_.get_id(position));
        node.cost = std::min(cost, node.cost);
      }
    };
    evaluate_up_to(minimum + kTolerance);
    if (node.cost > minimum + kTolerance) evaluate_up_to(node.cost);
    queue_.emplace(node.cost, id);
  }

  // mclust keeps clusters in slots, moves the last into each one that is freed, and among
  // equal costs joins the pair with the latest slots.
  std::pair<std::size_t, std::size_t> find_best_pair() {
    std::pair<std::size_t, std::size_t> best{kNone, kNone};
    while (best.first == kNone) {
      std::pair<std::size_t, std::size_t> latest{0, 0};
      const double minimum = queue_.begin()->first;
      for (auto entry = queue_.begin();
           entry != queue_.end() && entry->first == minimum;) {
        const std::size_t id = (entry++)->second;
        bool has_active_partner = false;
        for (const std::size_t partner : nodes_[id].partners) {
          if (nodes_[partner].parent != kNone) continue;
          has_active_partner = true;
          const auto [low, high] = std::minmax(nodes_[id].slot, nodes_[partner].slot);
          if (std::pair{high, low} < latest) continue;
          latest = {high, low};
          best = {partner, id};
        }
        if (!has_active_partner) find_partners(id);
      }
    }
    return best;
  }

  std::size_t row_count_;
  MergeCriterion criterion_;
  ActiveClusters active_;
  Values bounds_;
  Indices slots_;
  Indices first_rows_;  // of each node
  Indices merges_;
  std::vector<Node> nodes_;
  std::set<std::pair<double, std::size_t>> queue_;
};

}  // namespace

DefaultStart agglomerate(MatrixView x, bool is_spherical, const Indices& component_counts,
                         VectorAlgebra algebra) {
  ModelAgglomeration tree(x, is_spherical, algebra);
  std::vector<Indices> cuts(component_counts.size());
  for (std::size_t i = component_counts.size(); i-- > 0;) {
    if (component_counts[i] > x.row_count) continue;
    while (tree.count_active() > component_counts[i]) tree.merge_best_pair();
    cuts[i] = tree.get_labels();
  }
  while (tree.count_active() > 1) tree.merge_best_pair();
  return {cuts, tree.get_merges()};
}

}  // namespace steady::mixture
