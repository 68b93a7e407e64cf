#include "resample/schemes.h"

#include <algorithm>
#include <utility>

#include "linalg/product.h"
#include "support/job.h"

namespace steady::resample {

namespace {

Indices sample_sorted(Random& random, std::size_t size, std::size_t count) {
  std::vector<char> chosen(size);
  Indices indices = sample_distinct(random, size, count);
  for (const std::size_t index : indices) chosen[index] = 1;
  for (std::size_t index = 0, next = 0; next < count; ++index) {
    indices[next] = index;
    next += chosen[index];
  }
  return indices;
}

// Like runif(), this draws nothing for an interval of length 0.
Matrix draw_uniform(Random& random, std::size_t rows, const Box& box) {
  Matrix points(rows, box.lower.size());
  for (std::size_t axis = 0; axis < points.get_col_count(); ++axis) {
    check_interrupt();
    const double lower = box.lower[axis];
    const double length = box.upper[axis] - lower;
    std::generate_n(points.get_column(axis), rows, [&] {
      return length == 0 ? lower : lower + length * random.draw_uniform();
    });
  }
  return points;
}

Matrix draw_normal(Random& random, std::size_t rows,
                   const std::vector<double>& standard_deviations) {
  Matrix points(rows, standard_deviations.size());
  for (std::size_t axis = 0; axis < points.get_col_count(); ++axis) {
    check_interrupt();
    const double standard_deviation = standard_deviations[axis];
    std::generate_n(points.get_column(axis), rows, [&] {
      return standard_deviation == 0 ? 0 : standard_deviation * random.draw_normal();
    });
  }
  return points;
}

Matrix rotate_to_features(MatrixView coordinates, MatrixView axes) {
  if (coordinates.row_count == 0) return {0, axes.row_count};
  return compute_inner_products(view_rows(coordinates), view_rows(axes));
}

Matrix transform_from_basis(const SimulationBasis& basis, Matrix points) {
  if (basis.axes.data != nullptr)
    points = rotate_to_features(points.get_view(), basis.axes);
  for (std::size_t col = 0; col < basis.origin.size(); ++col) {
    for (std::size_t row = 0; row < points.get_row_count(); ++row) {
      points(row, col) += basis.origin[col];
    }
  }
  return points;
}

}  // namespace

Scheme make_identity_scheme(const Population& population) {
  return
      [=](Random&) { return Sample(population, make_index_sequence(population.size)); };
}

Scheme make_sorted_subset_scheme(const Population& population, std::size_t rows,
                                 std::size_t cols) {
  return [=](Random& random) {
    Indices drawn_rows = sample_sorted(random, population.size, rows);
    Indices drawn_cols = sample_sorted(random, population.x.col_count, cols);
    return Sample(population, std::move(drawn_rows), std::move(drawn_cols));
  };
}

Scheme make_shuffled_subset_scheme(const Population& population, std::size_t rows) {
  return [=](Random& random) {
    return Sample(population, sample_distinct(random, population.size, rows));
  };
}

Scheme make_bootstrap_scheme(const Population& population) {
  return [=](Random& random) {
    std::vector<char> seen(population.size);
    Indices rows = sample_with_replacement(random, population.size, population.size);
    std::size_t kept = 0;
    for (const std::size_t row : rows) {
      rows[kept] = row;
      kept += 1 - std::exchange(seen[row], 1);
    }
    rows.resize(kept);
    return Sample(population, std::move(rows));
  };
}

Scheme make_uniform_box_scheme(const Population& population, SimulationBasis basis,
                               Box box) {
  return [population, basis = std::move(basis), box = std::move(box)](Random& random) {
    return Sample(
        population, Indices(population.size, kNoRow),
        transform_from_basis(basis, draw_uniform(random, population.size, box)));
  };
}

Scheme make_noise_scheme(const Population& population, SimulationBasis basis, Box box,
                         double probability) {
  return [population, probability, basis = std::move(basis),
          box = std::move(box)](Random& random) {
    Indices rows = make_index_sequence(population.size);
    Matrix values = select_rows(population.x, rows);
    Indices replaced;
    for (std::size_t& row : rows) {
      // rbinom(1, 1, probability), for a probability of at most 0.5.
      if (random.draw_uniform() >= 1 - probability)
        replaced.push_back(std::exchange(row, kNoRow));
    }
    Matrix noise =
        transform_from_basis(basis, draw_uniform(random, replaced.size(), box));
    for (std::size_t col = 0; col < values.get_col_count(); ++col) {
      for (std::size_t i = 0; i < replaced.size(); ++i) {
        values(replaced[i], col) = noise(i, col);
      }
    }
    return Sample(population, std::move(rows), std::move(values));
  };
}

Scheme make_jitter_scheme(const Population& population, MatrixView axes,
                          std::vector<double> standard_deviations) {
  return [population, axes,
          standard_deviations = std::move(standard_deviations)](Random& random) {
    Matrix values = rotate_to_features(
        draw_normal(random, population.size, standard_deviations).get_view(), axes);
    for (std::size_t col = 0; col < values.get_col_count(); ++col) {
      for (std::size_t row = 0; row < values.get_row_count(); ++row) {
        values(row, col) += population.x(row, col);
      }
    }
    return Sample(population, make_index_sequence(population.size), std::move(values));
  };
}

}  // namespace steady::resample
