// The inner loops of the symmetric eigensolver.
#pragma once

#include <cstddef>

namespace steady::simd {

// The matrix is padded to whole blocks of this size. It holds its lower triangle, and the
// blocks on its diagonal in full.
constexpr std::size_t kEigenBlock = 8;

// One pass over a symmetric matrix A applies two updates: A -= v w' + w v', then y += A
// u.
struct ReductionPass {
  double* matrix;
  std::size_t size;
  const double* v;
  const double* w;
  const double* u;
  double* y;
  // Successive passes alternate direction, so each starts on cached data.
  bool backwards;
};

// Runs the pass on the columns of the blocks that start at first, first + step, ...
void reduce_blocks(const ReductionPass& pass, std::size_t first, std::size_t step);

// A strip holds this many vectors side by side: row r of vector i is at r * kStrip + i.
constexpr std::size_t kStrip = 16;

struct Rotation {
  double cosine;
  double sine;
};

// Rotates rows 0 and 1 by rotations[0], then rows 1 and 2 by rotations[1], and so on.
void rotate_strip(const Rotation* rotations, std::size_t count, double* strip);

// Subtracts v weights' from the rows, then replaces `weights` by scale * next' strip.
void reflect_strip(const double* v, const double* next, double scale, std::size_t rows,
                   double* weights, double* strip);

}  // namespace steady::simd
