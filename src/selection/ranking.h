// Orders the scored candidates. docs/choosing-k.md gives the rules.
#pragma once

#include <cstddef>
#include <vector>

#include "selection/candidates.h"

namespace steady::selection {

// The agreement at which the families count as having found the same partition.
constexpr double kConsensus = 0.9;

// The first candidate of `family`, or the end.
std::vector<Candidate>::iterator find_family(std::vector<Candidate>& candidates,
                                             Family family);

// Sorts `candidates`, which label the rows of `x`, best first. `valley_separation` is
// that of the valley search's groups, and a cluster needs `min_size` rows.
void rank_candidates(MatrixView x, double valley_separation, std::size_t min_size,
                     std::vector<Candidate>& candidates);

// The best of the ranked `candidates` that has one more cluster than the first, if it
// splits one of the first's clusters and keeps the others. Otherwise the end.
std::vector<Candidate>::iterator find_refinement(std::vector<Candidate>& candidates);

}  // namespace steady::selection
