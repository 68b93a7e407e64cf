// Grades the evidence that the best candidate consists of groups.
#pragma once

#include <array>
#include <vector>

#include "selection/candidates.h"
#include "selection/valley_search.h"

namespace steady::selection {

enum class Grade { kNone, kOverlapping, kSeparated };
constexpr std::array<const char*, 3> kGradeNames = {"none", "overlapping", "separated"};

// What a grade rests on, in the order of the grades.
enum class Basis {
  kTooFewRows,
  kNoValley,  // discrete data, which has no test for overlapping groups
  kNoExcess,
  kNullExcess,
  kSomeValleys,  // there are separated groups, and some selected clusters overlap
  kValleys,
  kModes,
  kRare
};
constexpr std::array<const char*, 8> kBasisNames = {"size",  "discrete", "none",  "null",
                                                    "split", "valley",   "modes", "rare"};

struct Evidence {
  Grade get_grade() const {
    if (basis >= Basis::kValleys) return Grade::kSeparated;
    return basis >= Basis::kNullExcess ? Grade::kOverlapping : Grade::kNone;
  }

  Basis basis = Basis::kNoExcess;
  // A statistic is undefined unless its test was needed.
  double separation = kUndefined;
  double bimodality = kUndefined;  // of the most bimodal balanced split
  double null_z = kUndefined;      // the largest excess over the null, in its SDs
};

// `candidates` is ranked, and labels the rows of `x`.
Evidence grade_evidence(MatrixView x, const std::vector<Candidate>& candidates,
                        const ValleyPartition& valleys, bool is_discrete,
                        const SeededRandom& random);

// Whether the cluster of `coarse` that `fine` splits in two consists of overlapping
// groups.
bool has_bimodal_split(MatrixView x, const Candidate& coarse, const Candidate& fine,
                       const SeededRandom& random);

}  // namespace steady::selection
