// The search for k medoids: BUILD and SWAP of Kaufman and Rousseeuw (1990), with the k
// swaps of a candidate evaluated in one sweep as in Schubert and Rousseeuw (2021).
#pragma once

#include <cstddef>
#include <vector>

#include "medoids/distance_table.h"
#include "simd/fold_kernels.h"

namespace steady {

// The medoids that cluster::pam() starts from, in the order chosen, so that the first few
// are the start for a smaller k.
Indices build_medoids(const DistanceTable& table, std::size_t k);

class MedoidSearch {
 public:
  MedoidSearch(const DistanceTable& table, Indices start);

  // Repeats the best swap, in the sequence of cluster::pam(), ties included.
  void run_best_swaps();
  // Cycles through the candidates, and applies each swap that lowers the cost.
  void run_eager_swaps();

  const Indices& get_medoids() const { return medoids_; }
  // The sum of the distances to the nearest medoid.
  double get_cost() const { return cost_; }

 private:
  struct Swap {
    double change;
    std::size_t candidate;
    std::size_t slot;
  };

  void assign_point(std::size_t point);
  void update_nearest(std::size_t point, std::size_t slot, double distance);
  void group_by_medoid();
  void apply_swap(Swap swap);
  double get_rounding_bound() const;
  bool is_better(Swap a, Swap b) const;

  // kBlockSide changes of cost for each slot, accurate to get_rounding_bound().
  std::vector<double> estimate_changes(std::size_t strip) const;
  Swap find_best_swap(std::size_t candidate, const std::vector<double>& changes) const;
  Swap confirm_best_swap(std::size_t strip, double limit) const;

  const DistanceTable& table_;
  Indices medoids_;  // by slot
  std::vector<bool> is_medoid_;
  // For each point: its nearest medoid's slot and distance, and the second distance.
  Indices slot_;
  std::vector<double> nearest_;
  std::vector<double> second_;
  double cost_ = 0;
  // The points grouped by slot, with their cost terms if their medoid is kept or removed.
  Indices group_start_;
  std::vector<simd::CappedRow> kept_rows_;
  std::vector<simd::CappedRow> removed_rows_;
};

}  // namespace steady
