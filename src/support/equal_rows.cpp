#include "support/equal_rows.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

#include "support/parallel.h"

namespace steady {

namespace {

using Hashes = std::vector<std::uint64_t>;

constexpr std::size_t kValuesPerTask = std::size_t{1} << 18;

void hash_columns(MatrixView x, Range cols, Hashes& hashes) {
  constexpr std::size_t kRowsPerTask = 4096;
  const std::size_t grain = std::max(kRowsPerTask, kValuesPerTask / cols.size());
  parallel_ranges(x.row_count, grain, [&](Range rows, std::size_t) {
    for (std::size_t col = cols.begin; col < cols.end; ++col) {
      for (std::size_t row = rows.begin; row < rows.end; ++row) {
        const double value = x(row, col) + 0.0;  // turns -0 into 0
        std::uint64_t bits = 0;
        std::memcpy(&bits, &value, sizeof(bits));
        bits ^= hashes[row];
        bits = (bits ^ (bits >> 32)) * 0x9E3779B97F4A7C15;
        hashes[row] = bits ^ (bits >> 29);
      }
    }
  });
}

bool are_equal(MatrixView x, std::size_t a, std::size_t b) {
  for (std::size_t col = 0; col < x.col_count; ++col) {
    if (x(a, col) != x(b, col)) return false;
  }
  return true;
}

// Returns false, at once, if unequal rows share a hash and `stop_on_collision` is set.
bool match_rows(MatrixView x, const Hashes& hashes, bool stop_on_collision,
                Indices& first) {
  std::size_t capacity = 2;
  while (capacity < 2 * x.row_count) capacity *= 2;
  // Rows plus one, or 0 where empty; R's matrices have fewer than 2^31 rows.
  std::vector<std::uint32_t> table(capacity);
  for (std::size_t row = 0; row < x.row_count; ++row) {
    if (row % 4096 == 4095) check_interrupt();
    std::size_t slot = (hashes[row] >> 16) & (capacity - 1);
    for (; table[slot] != 0; slot = (slot + 1) & (capacity - 1)) {
      if (hashes[table[slot] - 1] != hashes[row]) continue;
      if (are_equal(x, table[slot] - 1, row)) break;
      if (stop_on_collision) return false;
    }
    if (table[slot] == 0) table[slot] = static_cast<std::uint32_t>(row + 1);
    first[row] = table[slot] - 1;
  }
  return true;
}

}  // namespace

// A few columns distinguish the rows of most data, so the rest are hashed only on a
// collision.
Indices find_first_equal_rows(MatrixView x) {
  const std::size_t prefix_count = std::min<std::size_t>(x.col_count, 3);
  Hashes hashes(x.row_count);
  Indices first(x.row_count);
  hash_columns(x, {0, prefix_count}, hashes);
  if (!match_rows(x, hashes, prefix_count < x.col_count, first)) {
    hash_columns(x, {prefix_count, x.col_count}, hashes);
    match_rows(x, hashes, false, first);
  }
  return first;
}

}  // namespace steady
