#include "sparse/truncated_pca.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>

#include "linalg/lanczos.h"
#include "linalg/symmetric_eigen.h"
#include "support/error.h"
#include "support/parallel.h"

namespace steady::sparse {

namespace {

// The relative residual of an eigenpair of the Gram matrix.
constexpr double kTolerance = 1e-8;
// Loadings derived from the scores lose their orthogonality below this ratio of
// eigenvalues.
constexpr double kMinEigenvalueRatio = 1e-8;

// The matrix S - L t(R), whose rows are the lines of S: the data or its transpose.
class OffsetLines {
 public:
  OffsetLines(const OffsetFeatures& data, bool by_rows)
      : lines_(compress_lines(data.x, by_rows, data.column_factors)),
        ranges_(partition_lines(lines_.offsets.data(), lines_.get_line_count())),
        left_(by_rows ? data.row_terms : data.column_terms),
        right_(by_rows ? data.column_terms : data.row_terms) {}

  // The `rank` leading eigenpairs of t(A) A.
  EigenPairs find_gram_eigenpairs(std::size_t rank) const {
    Matrix partial_sums(lines_.line_length + left_.col_count, ranges_.size());
    const auto solve = [&](const auto* indices) {
      const auto multiply = [&](const double* input, double* output) {
        multiply_gram(indices, input, output, partial_sums);
      };
      return find_leading_eigenpairs(multiply, lines_.line_length, rank, kTolerance);
    };
    if (lines_.line_length > std::numeric_limits<std::uint16_t>::max()) {
      return solve(lines_.indices.data());
    }
    // The products are bound by memory bandwidth, so they read the narrowest indices.
    Buffer<std::uint16_t> short_indices(lines_.indices.size());
    std::copy(lines_.indices.begin(), lines_.indices.end(), short_indices.begin());
    return solve(short_indices.data());
  }

  // Writes A %*% vectors, a few columns at a time.
  void multiply_vectors(MatrixView vectors, double* out) const {
    std::vector<Strip> packed(lines_.line_length);
    std::vector<Strip> term_products(right_.col_count);
    for (std::size_t first = 0; first < vectors.col_count; first += kStripWidth) {
      const std::size_t width = std::min(kStripWidth, vectors.col_count - first);
      for (std::size_t j = 0; j < width; ++j) {
        const double* const vector = vectors.get_column(first + j);
        for (std::size_t i = 0; i < packed.size(); ++i) packed[i][j] = vector[i];
        for (std::size_t term = 0; term < term_products.size(); ++term) {
          term_products[term][j] = multiply_term(term, vector);
        }
      }
      parallel_for(ranges_.size(), [&](std::size_t range, std::size_t) {
        for (std::size_t line = ranges_[range].begin; line < ranges_[range].end; ++line) {
          const Strip sums = multiply_strip(line, packed, term_products);
          for (std::size_t j = 0; j < width; ++j) {
            out[(first + j) * lines_.get_line_count() + line] = sums[j];
          }
        }
      });
    }
  }

 private:
  static constexpr std::size_t kLookahead = 256;
  static constexpr std::size_t kValuesPerLine = kCacheLine / sizeof(double);
  static constexpr std::size_t kStripWidth = 16;
  using Strip = std::array<double, kStripWidth>;

  double multiply_term(std::size_t term, const double* vector) const {
    return std::inner_product(vector, vector + lines_.line_length,
                              right_.get_column(term), 0.0);
  }

  Strip multiply_strip(std::size_t line, const std::vector<Strip>& packed,
                       const std::vector<Strip>& term_products) const {
    Strip sums{};
    const auto add_scaled = [&sums](double factor, const Strip& values) {
#pragma GCC unroll 16
      for (std::size_t j = 0; j < kStripWidth; ++j) sums[j] += factor * values[j];
    };
    for (std::size_t entry = lines_.offsets[line]; entry < lines_.offsets[line + 1];
         ++entry) {
      add_scaled(lines_.values[entry], packed[lines_.indices[entry]]);
    }
    for (std::size_t term = 0; term < term_products.size(); ++term) {
      add_scaled(-left_(line, term), term_products[term]);
    }
    return sums;
  }

  // Each line is read once, for its product with `input` and, while it is in the cache,
  // for its contribution to `sums`. Those end with one sum for each term.
  template <typename Index>
  void accumulate_gram(const Index* all_indices, Range range, const double* input,
                       const std::vector<double>& term_products, double* sums) const {
    const std::size_t length = lines_.line_length;
    std::fill_n(sums, length + term_products.size(), 0.0);
    for (std::size_t line = range.begin; line < range.end; ++line) {
      const Index* const indices = all_indices + lines_.offsets[line];
      const double* const values = lines_.values.data() + lines_.offsets[line];
      const std::size_t count = lines_.offsets[line + 1] - lines_.offsets[line];
      std::array<double, 4> lanes{};
      std::size_t entry = 0;
      for (; entry + lanes.size() <= count; entry += lanes.size()) {
#pragma GCC unroll 4
        for (std::size_t lane = 0; lane < 4; ++lane) {
          lanes[lane] += values[entry + lane] * input[indices[entry + lane]];
        }
      }
      double product = (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
      for (; entry < count; ++entry) product += values[entry] * input[indices[entry]];
      for (std::size_t term = 0; term < term_products.size(); ++term) {
        product -= left_(line, term) * term_products[term];
      }
      // This loop reads from the cache, so it has the bandwidth to fetch the next lines.
      const std::size_t lookahead =
          std::min(count + kLookahead, lines_.values.size() - lines_.offsets[line + 1]);
      for (entry = 0; entry + kValuesPerLine <= count; entry += kValuesPerLine) {
        __builtin_prefetch(values + entry + lookahead);
        __builtin_prefetch(indices + entry + lookahead);
#pragma GCC unroll 8
        for (std::size_t i = 0; i < kValuesPerLine; ++i) {
          sums[indices[entry + i]] += product * values[entry + i];
        }
      }
      for (; entry < count; ++entry) sums[indices[entry]] += product * values[entry];
      for (std::size_t term = 0; term < term_products.size(); ++term) {
        sums[length + term] += product * left_(line, term);
      }
    }
  }

  template <typename Index>
  void multiply_gram(const Index* indices, const double* input, double* output,
                     Matrix& partial_sums) const {
    const std::size_t length = lines_.line_length;
    std::vector<double> term_products(right_.col_count);
    for (std::size_t term = 0; term < term_products.size(); ++term) {
      term_products[term] = multiply_term(term, input);
    }
    parallel_for(ranges_.size(), [&](std::size_t range, std::size_t) {
      accumulate_gram(indices, ranges_[range], input, term_products,
                      partial_sums.get_column(range));
    });
    double* const sums = partial_sums.get_column(0);
    for (std::size_t range = 1; range < ranges_.size(); ++range) {
      const double* const part = partial_sums.get_column(range);
      for (std::size_t i = 0; i < length + term_products.size(); ++i) sums[i] += part[i];
    }
    std::copy_n(sums, length, output);
    for (std::size_t term = 0; term < term_products.size(); ++term) {
      for (std::size_t i = 0; i < length; ++i)
        output[i] -= sums[length + term] * right_(i, term);
    }
    if (!std::isfinite(std::accumulate(output, output + length, 0.0))) {
      throw Error("scale", "The centred and scaled values are too large to square.");
    }
  }

  CompressedLines lines_;
  std::vector<Range> ranges_;
  MatrixView left_;
  MatrixView right_;
};

double compute_norm(const double* values, std::size_t count) {
  return std::sqrt(std::inner_product(values, values + count, values, 0.0));
}

// Iterates on vectors as long as the number of rows, and writes unnormalised loadings.
// Returns false if the data has too low a rank for that.
bool try_row_space(const OffsetFeatures& data, std::size_t rank, double* loadings) {
  const OffsetLines columns(data, false);
  const EigenPairs pairs = columns.find_gram_eigenpairs(rank);
  if (pairs.values.back() <= kMinEigenvalueRatio * pairs.values.front()) return false;
  columns.multiply_vectors(pairs.vectors.get_view(), loadings);
  return true;
}

}  // namespace

std::vector<double> compute_truncated_pca(const OffsetFeatures& data, std::size_t rank,
                                          double* loadings, double* scores) {
  const std::size_t row_count = data.x.get_row_count();
  const std::size_t col_count = data.x.get_col_count();
  const bool has_loadings = row_count < col_count && try_row_space(data, rank, loadings);
  const OffsetLines rows(data, true);
  if (!has_loadings) {
    std::copy_n(rows.find_gram_eigenpairs(rank).vectors.get_column(0), col_count * rank,
                loadings);
  }
  for (std::size_t component = 0; component < rank; ++component) {
    double* const column = loadings + component * col_count;
    const double factor =
        get_dominant_sign(column, col_count) / compute_norm(column, col_count);
    for (std::size_t col = 0; col < col_count; ++col) column[col] *= factor;
  }
  rows.multiply_vectors({loadings, col_count, rank}, scores);
  std::vector<double> singular_values(rank);
  for (std::size_t component = 0; component < rank; ++component) {
    singular_values[component] = compute_norm(scores + component * row_count, row_count);
  }
  return singular_values;
}

void multiply_features(const OffsetFeatures& data, bool is_transposed, MatrixView vectors,
                       double* out) {
  OffsetLines(data, !is_transposed).multiply_vectors(vectors, out);
}

void write_offset_features(const OffsetFeatures& data, double* out) {
  write_dense(data.x, out);
  const std::size_t row_count = data.x.get_row_count();
  parallel_for(data.x.get_col_count(), [&](std::size_t col, std::size_t) {
    double* const column = out + col * row_count;
    for (std::size_t row = 0; row < row_count; ++row)
      column[row] *= data.column_factors[col];
    for (std::size_t term = 0; term < data.row_terms.col_count; ++term) {
      const double coefficient = data.column_terms(col, term);
      for (std::size_t row = 0; row < row_count; ++row) {
        column[row] -= coefficient * data.row_terms(row, term);
      }
    }
  });
}

double estimate_truncated_pca_memory(const SparseFeatures& x, std::size_t rank) {
  const std::size_t row_count = x.get_row_count();
  const std::size_t col_count = x.get_col_count();
  // The Lanczos basis has 2.5 * rank vectors, and a restart copies half of them.
  const std::size_t values_per_component =
      4 * std::min(row_count, col_count) + row_count + col_count;
  const std::size_t entry_count =
      std::min<std::size_t>(x.offsets[x.line_count], row_count * col_count);
  constexpr std::size_t kEntryBytes =
      sizeof(std::uint32_t) + sizeof(std::uint16_t) + sizeof(double);
  return static_cast<double>(entry_count * kEntryBytes) +
         static_cast<double>(rank) *
             static_cast<double>(values_per_component * sizeof(double));
}

}  // namespace steady::sparse
