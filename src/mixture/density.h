// A mixture's parameters in the form that scores a block of rows fastest.
#pragma once

#include <cstddef>
#include <vector>

#include "mixture/data.h"
#include "mixture/model.h"

namespace steady::mixture {

class Density {
 public:
  // Both must outlive the calls that follow.
  void set_parameters(const Parameters& parameters, const Data& data);

  // Room for one thread's work on a block.
  struct Scratch {
    Scratch(const Data& data, std::size_t component_count);

    Buffer<double> transformed;
    Buffer<double> completed;  // a block per component, if values are missing
    Values gradients;
  };

  // Writes log(weight * density of the observed values), a column per component.
  void score_block(std::size_t block, Scratch& scratch, double* scores) const;

  // After score(): the block, with each missing value replaced by its expectation under
  // a component.
  static simd::RowBlock get_completed_block(const Data& data, std::size_t block,
                                            std::size_t component,
                                            const Scratch& scratch);

  // The covariance of a pattern's missing values given the others, under a component: a
  // matrix by rows, or only its diagonal if is_diagonal().
  const double* get_residual(std::size_t pattern, std::size_t component) const {
    return residuals_.data() + residual_offsets_[pattern * component_count_ + component];
  }
  bool is_diagonal() const { return transforms_->empty(); }

 private:
  void set_patterns();
  void complete_block(std::size_t block, std::size_t component, Scratch& scratch) const;
  bool is_triangular() const {
    return !parameters_->whiteners.empty() && transforms_->size() == component_count_;
  }

  const Parameters* parameters_ = nullptr;
  const Data* data_ = nullptr;
  std::size_t component_count_ = 0;
  // Component k is standardised by diag(scales_k) transform x + shifts_k. There may be no
  // transform, one for all components, or a triangular one each.
  const std::vector<SquareMatrix>* transforms_ = nullptr;
  Values scales_;
  Values shifts_;
  Values offsets_;
  Values zeros_;

  std::vector<SquareMatrix> precisions_;
  Values residuals_;
  Indices residual_offsets_;
  Values pattern_offsets_;

  Values item_tables_;  // a table of ItemCodes per component
};

}  // namespace steady::mixture
