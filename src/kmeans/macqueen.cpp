// MacQueen (1967): each point goes to its nearest centre, and both centres move at once.
#include <algorithm>
#include <cmath>
#include <utility>

#include "kmeans/algorithms.h"
#include "kmeans/tile_drift.h"

namespace steady::kmeans {

namespace {

class MacQueen {
 public:
  MacQueen(const KmeansData& data, Centres& centres)
      : data_(data),
        centres_(centres),
        labels_(assign_to_nearest(data, centres)),
        drift_(data, centres.get_cluster_count()) {
    centres_.set_to_means(labels_.data());
  }

  StartResult run_iterations(std::size_t max_iterations) {
    std::size_t iteration = 1;
    while (iteration <= max_iterations && run_sweep()) ++iteration;
    return {std::move(labels_), iteration};
  }

 private:
  // Returns whether any point moved.
  bool run_sweep() {
    bool moved = false;
    for (std::size_t first = 0; first < data_.size(); first += simd::kTile) {
      simd::TileRanking ranking;
      drift_.begin_tile();
      simd::rank_tile(centres_.get_rounded(), data_.get_tile(first), nullptr,
                      data_.get_row_error(first), ranking);
      const std::size_t end = std::min(data_.size(), first + simd::kTile);
      for (std::size_t i = first; i < end; ++i) {
        const simd::Ranking tiled = {ranking.best[i - first],
                                     ranking.best_margin[i - first], 0, 0};
        const Label best =
            drift_.is_best_unchanged(tiled) ? tiled.best : find_current_nearest(i);
        if (best == labels_[i]) continue;
        const double* const row = data_.get_exact_row(i, scratch_);
        update_mean(std::exchange(labels_[i], best), row, -1);
        update_mean(best, row, 1);
        moved = true;
      }
    }
    return moved;
  }

  Label find_current_nearest(std::size_t point) {
    const simd::Ranking ranking =
        simd::rank_row(centres_.get_rounded(), data_.get_rounded_row(point), -1,
                       data_.get_row_error(point));
    return ranking.best_margin > 0
               ? ranking.best
               : centres_.find_nearest(data_.get_exact_row(point, scratch_));
  }

  void update_mean(Label cluster, const double* row, int change) {
    const double squares =
        centres_.update_mean(simd::MeanUpdate::kMacQueen, cluster, row, change, row)
            .from_previous;
    drift_.add_step(cluster, static_cast<float>(std::sqrt(squares) *
                                                data_.get_rounding().scale * kRoundUp));
  }

  const KmeansData& data_;
  Centres& centres_;
  Labels labels_;
  TileDrift drift_;
  std::vector<double> scratch_;
};

}  // namespace

StartResult run_macqueen(const KmeansData& data, Centres& centres,
                         std::size_t max_iterations) {
  return MacQueen(data, centres).run_iterations(max_iterations);
}

}  // namespace steady::kmeans
