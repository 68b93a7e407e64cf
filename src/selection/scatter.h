#pragma once

#include <cstddef>
#include <vector>

#include "mixture/square.h"
#include "selection/group.h"
#include "support/matrix.h"

namespace steady::selection {

// Each member less its group's centre, a column for each, with all the cores first.
struct Residuals {
  Residuals(Points points, const std::vector<const Group*>& groups);

  Matrix values;
  std::size_t core_size = 0;
  std::size_t group_count;
  Indices member_columns;  // each member, group by group
};

// The sums of squares and products within the cores of some groups.
class Scatter {
 public:
  explicit Scatter(const Residuals& residuals);

  // The lower triangular map that makes the scatter round, once it has been shrunk
  // towards a sphere as far as its sampling error warrants. Empty if there is no scatter.
  Matrix compute_whitener() const;

  // How many directions of equal spread it amounts to.
  double compute_effective_dimensions() const;

 private:
  double compute_ridge() const;

  mixture::SquareMatrix matrix_;
  double degrees_of_freedom_;
  double trace_ = 0;
  double squares_ = 0;
};

}  // namespace steady::selection
