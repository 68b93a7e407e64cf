#include "resample/consensus.h"

#include <algorithm>
#include <utility>

#include "resample/simulation_random.h"
#include "simd/resample_kernels.h"
#include "support/buffer.h"
#include "support/job.h"

namespace steady::resample {

static_assert(Tile::kCols == simd::kMatchWidth);

PairCounter::PairCounter(const Assignments& assignments, std::size_t k_index,
                         const Indices& rows, PairEvent event)
    // An odd number of cache lines spreads the layers over the cache's sets.
    : stride_((divide_up(rows.size() + simd::kMatchWidth, kCacheLine) | 1) * kCacheLine) {
  codes_.reserve(assignments.resample_count * stride_);
  for (std::size_t resample = 0; resample < assignments.resample_count; ++resample) {
    check_interrupt();
    const int* const labels = assignments.get_labels(k_index, resample);
    // A resample with more clusters than a byte can name takes several layers.
    int highest = 1;
    for (int below = 0; below < highest; below += simd::kLastCode) {
      codes_.resize(codes_.size() + stride_, simd::kNoCode);
      std::uint8_t* const codes = codes_.data() + codes_.size() - stride_;
      for (std::size_t i = 0; i < rows.size(); ++i) {
        const int given = labels[rows[i]];
        const int label = event == PairEvent::kDrawnTogether
                              ? static_cast<int>(given >= 0)
                              : std::max(given, 0);
        highest = std::max(highest, label);
        const unsigned code = static_cast<unsigned>(label - below);
        codes[i] =
            static_cast<std::uint8_t>(code <= simd::kLastCode ? code : simd::kNoCode);
      }
    }
  }
}

void PairCounter::count_events(std::size_t point, Range others,
                               std::uint32_t* counts) const {
  simd::count_matches({codes_.data(), codes_.size() / stride_, stride_}, point,
                      others.begin, others.size(), counts);
}

Consensus::Consensus(const Assignments& assignments, std::size_t k_index, Form form,
                     Indices rows)
    : assignments_(assignments),
      k_index_(k_index),
      form_(form),
      rows_(std::move(rows)),
      drawn_(assignments, k_index, rows_, PairCounter::PairEvent::kDrawnTogether),
      clustered_(assignments, k_index, rows_,
                 PairCounter::PairEvent::kClusteredTogether) {}

void Consensus::fill(Tile& tile) const {
  std::uint32_t drawn[Tile::kCols];
  std::uint32_t clustered[Tile::kCols];
  for (std::size_t i = tile.rows.begin; i < tile.rows.end; ++i) {
    drawn_.count_events(i, tile.cols, drawn);
    clustered_.count_events(i, tile.cols, clustered);
    simd::compute_ratios(clustered, drawn, form_ == Form::kDistance, tile.get_row(i));
  }
}

std::unique_ptr<Distances> Consensus::make_subset(const Indices& points) const {
  return std::make_unique<Consensus>(assignments_, k_index_, form_,
                                     compose_indices(rows_, points));
}

Indices make_fixed_permutation(std::size_t count) {
  SimulationRandom random(0);
  return sample_distinct(random, count, count);
}

}  // namespace steady::resample
