// Reductions of square blocks of distances. Each lane belongs to one point and takes its
// distances in order, so all levels are bit-identical.
#pragma once

#include <cstddef>
#include <cstdint>

namespace steady::simd {

constexpr std::size_t kBlockSide = 64;

// Writes the dense transpose of a block whose rows are `stride` apart.
void transpose_block(const double* source, std::size_t stride, double* destination);

enum class Fold { kSum, kSquares, kMinimum, kMaximum };

// The next `count` entries of a list of rows, which all belong to one group.
struct GroupRun {
  std::uint32_t group;
  std::uint32_t count;
};

struct FoldBlock {
  const double* values;
  std::size_t stride;
  const std::uint8_t* rows;
  const GroupRun* runs;
  std::size_t run_count;
  double* table;  // kBlockSide running results for each group
};

void fold_rows(Fold fold, const FoldBlock& block);

// A row whose values contribute min(value, cap) - base.
struct CappedRow {
  std::size_t row;
  double cap;
  double base;
};

// The sum down each of the kBlockSide columns of a dense strip, over these rows in order.
void compute_capped_sums(const double* strip, const CappedRow* rows, std::size_t count,
                         double* sums);

// The dendrogram data for one row of a block. The row's point joins the point of
// column c at the later of merges `step` and steps[c], whose heights are given with them.
struct TreeRow {
  double step;
  double height;
  const double* steps;
  const double* heights;
};

// Running sums for each column: of d, of d squared, and of d times the height.
struct CopheneticMoments {
  double distances[kBlockSide];
  double squares[kBlockSide];
  double products[kBlockSide];
};

// Adds `count` rows of a dense block, with `origin` subtracted from each distance.
void add_moments(const double* block, const TreeRow* rows, std::size_t count,
                 double origin, CopheneticMoments& moments);

}  // namespace steady::simd
