// Ties are broken as in stats::hclust(). Each cluster occupies the slot of its first
// point and caches its nearest neighbour in a higher slot; the lowest slot with the
// minimum such distance merges next. A neighbour is the lowest slot among the nearest
// when it is computed, and is recomputed only if it merges or another slot becomes
// strictly nearer.
//
// The computation is deferred, as in Muellner (2011, arXiv:1109.2378), until the row's
// lower bound is the minimum or a merge could create a tie in the row. Until then,
// deferred and immediate computation give the same neighbour.
#include "hclust/matrix_linkage.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "distance/undefined.h"
#include "hclust/tournament_tree.h"
#include "support/constants.h"
#include "support/error.h"
#include "support/parallel.h"

namespace steady {

namespace {

using simd::RowNeighbour;

constexpr RowNeighbour kNoNeighbour{kInfinity, RowNeighbour::kUnknown, true};

class MatrixLinkage {
 public:
  MatrixLinkage(const Distances& distances, simd::Recurrence recurrence, bool squared)
      : recurrence_(recurrence),
        // One spare value in front lets the first row be indexed by slot too.
        values_(count_pairs(distances.size()) + 1),
        first_points_(make_index_sequence(distances.size())),
        sizes_(distances.size(), 1),
        neighbours_(distances.size(), kNoNeighbour),
        changes_(distances.size()) {
    initialise_slots(distances.size());
    for_each_tile(distances, Pairs::kUpper,
                  [&](const Tile& tile, std::size_t) { copy_tile(tile, squared); });
    min_tree_ = TournamentTree(rows_.size());
    for (const std::uint32_t slot : active_slots_)
      min_tree_.set_key(slot, neighbours_[slot].other_bound);
  }

  std::vector<Edge> run_merges() {
    const std::size_t steps = active_slots_.size() - 1;
    Progress progress("Tree", count_pairs(active_slots_.size()));
    std::vector<Edge> edges;
    edges.reserve(steps);
    while (edges.size() < steps) {
      if (edges.size() % 16 == 0) check_interrupt();
      const std::size_t kept = find_next_merge_slot();
      const std::size_t removed = neighbours_[kept].slot;
      edges.push_back(
          {first_points_[kept], first_points_[removed], min_tree_.get_min_key()});
      merge_slots(kept, removed);
      progress.advance(active_slots_.size());
      if (2 * active_slots_.size() < rows_.size() && active_slots_.size() > 32)
        compact_slots();
    }
    return edges;
  }

 private:
  // A range of active_slots_. Its changes are stored in changes_ from its first index.
  struct UpdateChunk {
    Range slot_range;
    std::size_t change_count = 0;
  };

  void initialise_slots(std::size_t slots) {
    rows_.resize(slots);
    active_slots_.resize(slots);
    floors_.assign(slots, -kInfinity);
    for (std::size_t slot = 0; slot < slots; ++slot) {
      rows_[slot] = values_.data() + (get_condensed_index(slots, slot, slot + 1) - slot);
      active_slots_[slot] = static_cast<std::uint32_t>(slot);
    }
  }

  void copy_tile(const Tile& tile, bool squared) {
    for (std::size_t i = tile.rows.begin; i < tile.rows.end; ++i) {
      const Range cols = tile.get_valid_cols(i);
      double* const destination = rows_[i] + cols.begin;
      const double minimum = simd::copy_distances(tile.get_valid_cells(i), cols.size(),
                                                  squared, destination);
      if (std::isnan(minimum)) throw_undefined_distance();
      if (minimum < neighbours_[i].other_bound) {
        const double* const found =
            std::find(destination, destination + cols.size(), minimum);
        neighbours_[i] = {minimum, static_cast<std::uint32_t>(found - rows_[i]), true};
      }
    }
  }

  // The nearest of `slots`, with ties to the lowest. No distance is below `bound`.
  RowNeighbour find_nearest_in_range(std::size_t slot, Range slots, double bound) const {
    const std::size_t found =
        slots.begin + simd::find_first_minimum(rows_[slot] + slots.begin,
                                               floors_.data() + slots.begin, slots.size(),
                                               bound);
    if (found == slots.end) return kNoNeighbour;
    return {rows_[slot][found], static_cast<std::uint32_t>(found), true};
  }

  void choose_neighbour(std::size_t slot, double bound) {
    neighbours_[slot] = find_nearest_in_range(slot, {slot + 1, rows_.size()}, bound);
    min_tree_.set_key(slot, neighbours_[slot].other_bound);
  }

  // One growing cluster can be the neighbour of most rows. With a bound on the
  // second-nearest distance, it can move without a search of every row.
  void update_second_nearest_bound(std::size_t slot) {
    RowNeighbour& nearest = neighbours_[slot];
    if (nearest.slot == RowNeighbour::kUnknown) return;
    const std::size_t found = nearest.slot;
    nearest.other_bound = std::min(
        find_nearest_in_range(slot, {slot + 1, found}, nearest.other_bound).other_bound,
        find_nearest_in_range(slot, {found + 1, rows_.size()}, nearest.other_bound)
            .other_bound);
  }

  void invalidate_neighbour(std::size_t slot) {
    neighbours_[slot].slot = RowNeighbour::kUnknown;
    min_tree_.set_key(slot, neighbours_[slot].other_bound);
  }

  std::size_t find_next_merge_slot() {
    while (min_tree_.get_min_key() < kInfinity) {
      const std::size_t slot = min_tree_.get_min_index();
      if (neighbours_[slot].slot != RowNeighbour::kUnknown) return slot;
      choose_neighbour(slot, min_tree_.get_min_key());
    }
    throw_infinite_height();
  }

  std::size_t count_active_below(std::size_t slot) const {
    return std::lower_bound(active_slots_.begin(), active_slots_.end(), slot) -
           active_slots_.begin();
  }

  // The cost is cache misses down the two columns, which threads can overlap. No chunk
  // reads what another writes.
  void update_distances(const simd::MergeStep& step, std::size_t kept_index,
                        std::size_t removed_index) {
    constexpr std::size_t kMinMissesPerThread = 1500;
    const std::size_t misses = kept_index + removed_index;
    const std::size_t thread_count =
        std::min(worker_count_, 1 + misses / kMinMissesPerThread);
    const std::size_t grain = 1 + misses / thread_count;
    chunks_.clear();
    for (std::size_t first = 0; first < kept_index; first += divide_up(grain, 2)) {
      chunks_.push_back({{first, std::min(kept_index, first + divide_up(grain, 2))}});
    }
    for (std::size_t first = kept_index + 1; first < removed_index; first += grain) {
      chunks_.push_back({{first, std::min(removed_index, first + grain)}});
    }
    const auto update = [&](std::size_t index, std::size_t) {
      if (index == chunks_.size()) return simd::update_row(step);
      const Range slot_range = chunks_[index].slot_range;
      const auto kernel =
          slot_range.begin < kept_index ? simd::update_column : simd::update_between;
      chunks_[index].change_count =
          kernel(step, &active_slots_[slot_range.begin], slot_range.size(),
                 &changes_[slot_range.begin]);
    };
    if (thread_count > 1) return parallel_for(chunks_.size() + 1, update);
    for (std::size_t index = 0; index <= chunks_.size(); ++index) update(index, 0);
  }

  void merge_slots(std::size_t kept, std::size_t removed) {
    const simd::MergeStep step{recurrence_,   rows_.data(),       rows_.size(),
                               sizes_.data(), neighbours_.data(), kept,
                               removed};
    const std::size_t kept_index = count_active_below(kept);
    const std::size_t removed_index = count_active_below(removed);
    update_distances(step, kept_index, removed_index);
    for (const UpdateChunk& chunk : chunks_) {
      for (std::size_t i = 0; i < chunk.change_count; ++i) {
        const simd::DistanceChange change = changes_[chunk.slot_range.begin + i];
        if (change.slot < kept) {
          apply_change(change, kept, removed);
        } else {
          invalidate_neighbour(change.slot);
        }
      }
    }

    sizes_[kept] += sizes_[removed];
    floors_[removed] = kInfinity;
    active_slots_.erase(active_slots_.begin() +
                        static_cast<std::ptrdiff_t>(removed_index));
    min_tree_.set_key(removed, kInfinity);
    choose_neighbour(kept, -kInfinity);
  }

  // Writes a row's distance to the merged pair, and updates its neighbour.
  void apply_change(simd::DistanceChange change, std::size_t kept, std::size_t removed) {
    const auto [slot, distance] = change;
    RowNeighbour& nearest = neighbours_[slot];
    if (nearest.slot == RowNeighbour::kUnknown && distance >= nearest.other_bound) {
      choose_neighbour(slot, nearest.other_bound);
      if (nearest.slot == kept || nearest.slot == removed)
        update_second_nearest_bound(slot);
    }
    rows_[slot][kept] = distance;
    const double previous_key = min_tree_.get_key(slot);
    const bool has_merged = nearest.slot == kept || nearest.slot == removed;
    const double competing_bound = has_merged ? nearest.other_bound : previous_key;
    if (distance < competing_bound ||
        (has_merged && distance == previous_key && nearest.is_first)) {
      nearest = {competing_bound, static_cast<std::uint32_t>(kept), true};
      min_tree_.set_key(slot, distance);
    } else if (has_merged) {
      invalidate_neighbour(slot);
    } else {
      nearest.other_bound = std::min(nearest.other_bound, distance);
      if (distance == previous_key && kept < nearest.slot) nearest.is_first = false;
    }
  }

  // Packs the slots in use to the front, in order, so that rows are dense again.
  void compact_slots() {
    const std::vector<std::uint32_t> old_slots = active_slots_;
    std::vector<std::uint32_t> new_slot(rows_.size());
    const std::size_t count = old_slots.size();
    TournamentTree min_tree(count);
    double* destination = values_.data() + 1;
    for (std::size_t slot = 0; slot < count; ++slot) {
      if (slot % 64 == 0) check_interrupt();
      const std::size_t old = old_slots[slot];
      const double* const source = rows_[old];
      for (std::size_t other = slot + 1; other < count; ++other) {
        *destination++ = source[old_slots[other]];
      }
      new_slot[old] = static_cast<std::uint32_t>(slot);
      min_tree.set_key(slot, min_tree_.get_key(old));
      first_points_[slot] = first_points_[old];
      sizes_[slot] = sizes_[old];
      neighbours_[slot] = neighbours_[old];
    }
    initialise_slots(count);
    for (std::size_t slot = 0; slot < count; ++slot) {
      std::uint32_t& nearest = neighbours_[slot].slot;
      if (nearest != RowNeighbour::kUnknown) nearest = new_slot[nearest];
    }
    min_tree_ = std::move(min_tree);
  }

  simd::Recurrence recurrence_;
  Buffer<double> values_;
  std::vector<double*> rows_;
  std::vector<std::uint32_t> active_slots_;  // the slots in use, in order
  std::vector<double> floors_;  // minus infinity for those, and infinity for the rest
  Indices first_points_;        // the first point of each slot's cluster
  std::vector<double> sizes_;
  std::vector<RowNeighbour> neighbours_;
  TournamentTree min_tree_;  // of the distances to the neighbours, or of bounds on them
  std::vector<simd::DistanceChange> changes_;
  std::vector<UpdateChunk> chunks_;
  std::size_t worker_count_ = get_worker_count();
};

}  // namespace

void throw_infinite_height() {
  throw Error("scale",
              "The distances in `x` are too large for this linkage `method`: the merge "
              "heights overflow. Divide `x` by a constant.");
}

std::vector<Edge> link_by_matrix(const Distances& distances, simd::Recurrence recurrence,
                                 bool squared) {
  return MatrixLinkage(distances, recurrence, squared).run_merges();
}

}  // namespace steady
