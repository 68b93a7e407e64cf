#include "resample/consensus_histogram.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "support/buffer.h"
#include "support/parallel.h"

namespace steady::resample {

namespace {

// A pair's class is twice its bin, plus one if it is ambiguous.
constexpr std::size_t kNeverDrawn = 2 * ConsensusHistogram::kBins;
constexpr std::size_t kClasses = kNeverDrawn + 1;

// Neighbouring pairs are often of one class. Counting them apart lets the additions
// overlap.
constexpr std::size_t kCopies = 4;
using Tally = std::array<std::array<std::uint64_t, kClasses>, kCopies>;

class Classifier {
 public:
  Classifier(std::size_t resamples, std::size_t pairs, double lower, double upper)
      : lower_(lower), upper_(upper), stride_(resamples + 1) {
    constexpr std::size_t kLargestTable = std::size_t{1} << 24;
    if (stride_ * stride_ > std::min(pairs, kLargestTable)) return;
    table_.resize(stride_ * stride_);
    for (std::size_t drawn = 0; drawn <= resamples; ++drawn) {
      for (std::size_t clustered = 0; clustered <= drawn; ++clustered) {
        table_[drawn * stride_ + clustered] = classify(clustered, drawn);
      }
    }
  }

  void add(const std::uint32_t* clustered, const std::uint32_t* drawn, Range pairs,
           Tally& tally) const {
    std::size_t j = pairs.begin;
    if (!table_.empty()) {
      const std::uint8_t* const table = table_.data();
      const std::size_t stride = stride_;
      for (; j + kCopies <= pairs.end; j += kCopies) {
        ++tally[0][table[drawn[j] * stride + clustered[j]]];
        ++tally[1][table[drawn[j + 1] * stride + clustered[j + 1]]];
        ++tally[2][table[drawn[j + 2] * stride + clustered[j + 2]]];
        ++tally[3][table[drawn[j + 3] * stride + clustered[j + 3]]];
      }
    }
    for (; j < pairs.end; ++j) ++tally[0][classify(clustered[j], drawn[j])];
  }

 private:
  std::uint8_t classify(std::size_t clustered, std::size_t drawn) const {
    if (drawn == 0) return kNeverDrawn;
    const std::size_t bin =
        clustered == 0 ? 0 : (ConsensusHistogram::kBins * clustered - 1) / drawn;
    const double share = static_cast<double>(clustered) / static_cast<double>(drawn);
    return static_cast<std::uint8_t>(2 * bin +
                                     (share > lower_ && share < upper_ ? 1 : 0));
  }

  double lower_;
  double upper_;
  std::size_t stride_;
  std::vector<std::uint8_t> table_;
};

struct Counters {
  // Null if it is the previous k's, as it is unless a fit has failed.
  std::unique_ptr<PairCounter> drawn;
  std::unique_ptr<PairCounter> clustered;
};

std::vector<Counters> make_counters(const Assignments& assignments, const Indices& rows) {
  std::vector<Counters> counters(assignments.k_count);
  parallel_for(counters.size(), [&](std::size_t k, std::size_t) {
    counters[k] = {std::make_unique<PairCounter>(assignments, k, rows,
                                                 PairCounter::PairEvent::kDrawnTogether),
                   std::make_unique<PairCounter>(
                       assignments, k, rows, PairCounter::PairEvent::kClusteredTogether)};
  });
  for (std::size_t k = counters.size() - 1; k > 0; --k) {
    if (*counters[k].drawn == *counters[k - 1].drawn) counters[k].drawn.reset();
  }
  return counters;
}

// The pairs row < col of one tile. `drawn` has capacity for one count per pair.
void tally_tile(const std::vector<Counters>& counters, const Classifier& classifier,
                Range rows, Range cols, std::uint32_t* drawn, Tally* tallies) {
  std::uint32_t clustered[Tile::kCols];
  for (std::size_t k = 0; k < counters.size(); ++k) {
    check_interrupt();
    for (std::size_t i = rows.begin; i < rows.end; ++i) {
      std::uint32_t* const drawn_with = drawn + (i - rows.begin) * Tile::kCols;
      if (counters[k].drawn) counters[k].drawn->count_events(i, cols, drawn_with);
      counters[k].clustered->count_events(i, cols, clustered);
      const Range later = {std::max(i + 1, cols.begin) - cols.begin, cols.size()};
      classifier.add(clustered, drawn_with, later, tallies[k]);
    }
  }
}

void accumulate_tally(ConsensusHistogram& histogram, const Tally& tally) {
  for (const auto& counts : tally) {
    for (std::size_t bin = 0; bin < ConsensusHistogram::kBins; ++bin) {
      histogram.bins[bin] += counts[2 * bin] + counts[2 * bin + 1];
      histogram.ambiguous += counts[2 * bin + 1];
    }
  }
}

}  // namespace

std::vector<ConsensusHistogram> compute_consensus_histograms(
    const Assignments& assignments, double lower, double upper) {
  const std::size_t n = assignments.point_count;
  const std::size_t k_count = assignments.k_count;
  constexpr std::size_t kEstimateBlockSize = 16 * Tile::kRows;
  const bool is_exact = n <= kConsensusExactLimit;
  const std::size_t block_size = is_exact ? n : kEstimateBlockSize;
  const std::vector<Counters> counters = make_counters(
      assignments, is_exact ? make_index_sequence(n) : make_fixed_permutation(n));
  const Classifier classifier(assignments.resample_count, count_pairs(n) * k_count, lower,
                              upper);
  std::vector<Tally> tallies(get_worker_count() * k_count, Tally{});
  Progress progress("Consensus", n * (block_size + 1) / 2);
  parallel_ranges(n, Tile::kRows, [&](Range rows, std::size_t worker) {
    Buffer<std::uint32_t> drawn(Tile::kRows * Tile::kCols);
    const std::size_t block_end = std::min(n, round_up(rows.end, block_size));
    for (std::size_t col = rows.begin; col < block_end; col += Tile::kCols) {
      const Range cols = {col, std::min(block_end, col + Tile::kCols)};
      tally_tile(counters, classifier, rows, cols, drawn.data(),
                 &tallies[worker * k_count]);
      progress.advance(rows.size() * cols.size());
    }
  });

  std::vector<ConsensusHistogram> histograms(k_count);
  for (std::size_t i = 0; i < tallies.size(); ++i)
    accumulate_tally(histograms[i % k_count], tallies[i]);
  return histograms;
}

}  // namespace steady::resample
