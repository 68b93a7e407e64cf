// The QL algorithm with Wilkinson's shift (Bowdler, Martin, Reinsch and Wilkinson 1968).
// It records its rotations instead of accumulating them. Replayed backwards on a unit
// vector they give one eigenvector, so the cost is proportional to the vector count, and
// they are orthogonal however close their eigenvalues.
#pragma once

#include <cstddef>
#include <vector>

#include "simd/eigen_kernels.h"
#include "support/matrix.h"

namespace steady {

class TridiagonalEigen {
 public:
  // The arguments are those of a TridiagonalForm.
  TridiagonalEigen(std::vector<double> diagonal, std::vector<double> subdiagonal);

  // In no particular order.
  const std::vector<double>& get_values() const { return values_; }

  // Fills a strip with the eigenvectors of up to simd::kStrip indices in get_values().
  void write_vectors(const Indices& indices, double* strip) const;

 private:
  // Rotations of the rows from `first` on, which were made from last to first.
  struct Sweep {
    std::size_t first;
    std::size_t count;
    const simd::Rotation* rotations;
  };

  void run_sweep(std::size_t first, std::size_t last);
  simd::Rotation* allocate_rotations(std::size_t count);

  std::vector<double> values_;
  std::vector<double> subdiagonal_;
  std::vector<Sweep> sweeps_;
  std::vector<Buffer<simd::Rotation> > storage_;
  std::size_t stored_ = 0;
};

}  // namespace steady
