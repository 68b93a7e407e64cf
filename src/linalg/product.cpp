#include "linalg/product.h"

#include <algorithm>
#include <array>
#include <vector>

#include "simd/product_kernels.h"
#include "simd/reproducible.h"
#include "support/parallel.h"

namespace steady {

namespace {

// Two panels of this many steps share the first-level cache.
constexpr std::size_t kSteps = 128;
// A packed block of this many lines stays in the second-level cache.
constexpr std::size_t kMaxBlockSize = 11 * simd::kProductWidths;
// Fewer multiplications than this are not worth a thread.
constexpr std::size_t kMinWorkPerTask = std::size_t{1} << 20;

using Constants = std::array<double, std::max(kMaxBlockSize, kSteps)>;

constexpr Constants make_constants(double value) {
  Constants values{};
  for (double& element : values) element = value;
  return values;
}

constexpr Constants kZeros = make_constants(0);
constexpr Constants kOnes = make_constants(1);

void pack_vectors(const VectorSet& input, Range vectors, Range steps, double* panels) {
  const StandardisedView& data = input.data;
  const Range rows = input.are_rows ? vectors : steps;
  const Range cols = input.are_rows ? steps : vectors;
  const simd::PackSource source{
      data.x.get_column(cols.begin) + rows.begin,
      data.x.row_count,
      rows.size(),
      cols.size(),
      data.centres != nullptr ? data.centres + cols.begin : kZeros.data(),
      data.factors != nullptr ? data.factors + cols.begin : kOnes.data()};
  (input.are_rows ? simd::pack_rows : simd::pack_columns)(source, panels);
}

// Equal blocks of whole panels.
std::size_t get_block_size(std::size_t count, std::size_t max_block_size) {
  return round_up(divide_up(count, divide_up(count, max_block_size)),
                  simd::kProductWidths);
}

// A small product of long vectors is summed in segments, so that it still has many tasks.
// The segments set the summation order, so they depend only on the dimensions.
std::size_t get_segment_length(std::size_t rows, std::size_t cols, std::size_t length) {
  constexpr std::size_t kMaxSegments = 64;
  constexpr std::size_t kMaxPartialSums = std::size_t{1} << 19;
  const std::size_t cells =
      round_up(rows, simd::kProductWidths) * round_up(cols, simd::kProductWidths);
  const std::size_t segment_count = std::min(
      {kMaxSegments, kMaxPartialSums / cells, cells * length / (2 * kMinWorkPerTask)});
  return round_up(divide_up(length, std::max<std::size_t>(segment_count, 1)), kSteps);
}

class BlockedProduct {
 public:
  BlockedProduct(const VectorSet& left, const VectorSet& right, bool lower_only)
      : left_(left),
        right_(right),
        lower_only_(lower_only),
        segment_length_(get_segment_length(
            left.get_vector_count(), right.get_vector_count(), left.get_vector_length())),
        segment_count_(divide_up(left.get_vector_length(), segment_length_)) {
    // Each sum has the same order in a block of any size, so the block size may depend on
    // the thread count.
    const std::size_t work =
        left.get_vector_count() * right.get_vector_count() * left.get_vector_length();
    const std::size_t target_task_count =
        std::min(3 * get_worker_count(), work / kMinWorkPerTask);
    std::size_t max_block_size = kMaxBlockSize;
    do {
      partition_blocks(max_block_size);
      max_block_size -= simd::kProductWidths;
    } while (get_worker_count() > 1 &&
             blocks_.size() * segment_count_ < target_task_count &&
             max_block_size > 2 * simd::kProductWidths);
  }

  void write_product(double* out, std::size_t stride) const {
    if (segment_count_ == 1) return run_tasks(out, stride, 0);
    const std::size_t rows = left_.get_vector_count();
    const std::size_t cells = rows * right_.get_vector_count();
    Buffer<double> partial(cells * segment_count_);
    run_tasks(partial.data(), rows, cells);
    for (std::size_t col = 0; col < right_.get_vector_count(); ++col) {
      for (std::size_t row = lower_only_ ? col : 0; row < rows; ++row) {
        double sum = 0;
        for (std::size_t segment = 0; segment < segment_count_; ++segment) {
          sum += partial[segment * cells + col * rows + row];
        }
        out[col * stride + row] = sum;
      }
    }
  }

 private:
  struct ProductBlock {
    Range rows;
    Range cols;
  };

  struct ProductWorkspace {
    Buffer<double> left;
    Buffer<double> right;
    Buffer<double> sums;
    // What `right` holds: short vectors are packed once per block column.
    Range packed_cols;
    Range packed_steps;
  };

  // Covers the Gram matrix, scores and loadings of data with few rows or few columns.
  bool is_reproducible() const {
    return std::min(left_.get_vector_length(),
                    std::max(left_.get_vector_count(), right_.get_vector_count())) <=
           simd::kMaxReproducibleSize;
  }

  bool is_diagonal_block(const ProductBlock& block) const {
    return lower_only_ && block.rows.begin == block.cols.begin;
  }

  void partition_blocks(std::size_t max_block_size) {
    const std::size_t rows = left_.get_vector_count();
    const std::size_t cols = right_.get_vector_count();
    block_rows_ = get_block_size(rows, max_block_size);
    block_cols_ = get_block_size(cols, max_block_size);
    blocks_.clear();
    for (std::size_t col = 0; col < cols; col += block_cols_) {
      for (std::size_t row = lower_only_ ? col : 0; row < rows; row += block_rows_) {
        blocks_.push_back({{row, std::min(rows, row + block_rows_)},
                           {col, std::min(cols, col + block_cols_)}});
      }
    }
    // Half blocks go last, for load balancing.
    std::stable_partition(
        blocks_.begin(), blocks_.end(),
        [this](const ProductBlock& block) { return !is_diagonal_block(block); });
  }

  // Segment s is written to out + s * segment_stride.
  void run_tasks(double* out, std::size_t stride, std::size_t segment_stride) const {
    const std::size_t tasks = blocks_.size() * segment_count_;
    const std::size_t grain = divide_up(
        kMinWorkPerTask,
        block_rows_ * block_cols_ * std::min(segment_length_, left_.get_vector_length()));
    std::vector<ProductWorkspace> workspaces(get_worker_count());
    parallel_ranges(tasks, grain, [&](Range range, std::size_t worker) {
      ProductWorkspace& workspace = workspaces[worker];
      if (workspace.sums.size() == 0) {
        const std::size_t steps = std::min(kSteps, left_.get_vector_length());
        workspace.left = Buffer<double>(block_rows_ * steps);
        workspace.right = Buffer<double>(block_cols_ * steps);
        workspace.sums = Buffer<double>(block_rows_ * block_cols_);
      }
      for (std::size_t task = range.begin; task < range.end; ++task) {
        const ProductBlock& block = blocks_[task / segment_count_];
        const std::size_t segment = task % segment_count_;
        multiply_block(block, segment, workspace);
        copy_block(block, workspace, out + segment * segment_stride, stride);
      }
    });
  }

  void multiply_block(const ProductBlock& block, std::size_t segment,
                      ProductWorkspace& workspace) const {
    const std::size_t begin = segment * segment_length_;
    const std::size_t end = std::min(left_.get_vector_length(), begin + segment_length_);
    const bool diagonal = is_diagonal_block(block);
    for (std::size_t step = begin; step < end; step += kSteps) {
      if (step > begin) check_interrupt();
      const Range steps{step, std::min(end, step + kSteps)};
      pack_vectors(left_, block.rows, steps, workspace.left.data());
      if (!diagonal && (workspace.packed_cols.end != block.cols.end ||
                        workspace.packed_steps.end != steps.end)) {
        pack_vectors(right_, block.cols, steps, workspace.right.data());
        workspace.packed_cols = block.cols;
        workspace.packed_steps = steps;
      }
      simd::multiply_panels(
          {workspace.left.data(), (diagonal ? workspace.left : workspace.right).data(),
           block.rows.size(), block.cols.size(), steps.size(), diagonal, step > begin,
           workspace.sums.data(), block_rows_, is_reproducible()});
    }
  }

  void copy_block(const ProductBlock& block, const ProductWorkspace& workspace,
                  double* out, std::size_t stride) const {
    for (std::size_t col = 0; col < block.cols.size(); ++col) {
      const std::size_t skipped = is_diagonal_block(block) ? col : 0;
      std::copy_n(workspace.sums.data() + col * block_rows_ + skipped,
                  block.rows.size() - skipped,
                  out + (block.cols.begin + col) * stride + block.rows.begin + skipped);
    }
  }

  VectorSet left_;
  VectorSet right_;
  bool lower_only_;
  std::size_t segment_length_;
  std::size_t segment_count_;
  std::size_t block_rows_ = 0;
  std::size_t block_cols_ = 0;
  std::vector<ProductBlock> blocks_;
};

}  // namespace

void compute_inner_products(const VectorSet& left, const VectorSet& right, double* out) {
  const std::size_t cells = left.get_vector_count() * right.get_vector_count();
  if (cells == 0 || left.get_vector_length() == 0) {
    std::fill_n(out, cells, 0.0);
    return;
  }
  BlockedProduct(left, right, false).write_product(out, left.get_vector_count());
}

Matrix compute_inner_products(const VectorSet& left, const VectorSet& right) {
  Matrix result(left.get_vector_count(), right.get_vector_count());
  compute_inner_products(left, right, result.get_column(0));
  return result;
}

void compute_lower_gram(const VectorSet& input, double* out, std::size_t stride) {
  BlockedProduct(input, input, true).write_product(out, stride);
}

}  // namespace steady
