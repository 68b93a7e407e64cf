// The distribution of consensus over all pairs, with no n x n matrix.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "resample/consensus.h"

namespace steady::resample {

// Of the pairs that were ever drawn together.
struct ConsensusHistogram {
  static constexpr std::size_t kBins = 100;

  // As hist() counts them: bin b is (b / 100, (b + 1) / 100], and bin 0 takes 0 as well.
  std::array<std::uint64_t, kBins> bins{};
  // Those strictly between the bounds.
  std::uint64_t ambiguous = 0;
};

// One for each k. Above kConsensusExactLimit points, counts only the pairs within the
// blocks of a fixed permutation, which samples every point's pairs equally.
std::vector<ConsensusHistogram> compute_consensus_histograms(
    const Assignments& assignments, double lower, double upper);

}  // namespace steady::resample
