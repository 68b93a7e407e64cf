#include "support/row_hashes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "support/parallel.h"

namespace steady {

namespace {

constexpr std::size_t kBlockRows = 256;
constexpr std::size_t kHashedValuesPerTask = std::size_t{1} << 17;
constexpr int kDroppedBits = 24;
constexpr std::uint64_t kOddFactor = 0xD6E8FEB86659FD93;

// Every NaN has one key, and so do 0 and -0.
std::uint64_t round_to_key(double value) {
  const double normalised = value + 0.0;
  std::uint64_t bits = 0;
  std::memcpy(&bits, &normalised, sizeof(bits));
  const std::uint64_t half = std::uint64_t{1} << (kDroppedBits - 1);
  return std::isnan(value) ? 1 : (bits + half) >> kDroppedBits;
}

std::uint64_t mix(std::uint64_t state) {
  state *= 0x9E3779B97F4A7C15;
  return state ^ (state >> 29);
}

}  // namespace

void hash_rounded_rows(MatrixView x, std::size_t col_count, double* hashes) {
  const std::size_t grain =
      std::max(kBlockRows, kHashedValuesPerTask / std::max<std::size_t>(col_count, 1));
  parallel_ranges(x.row_count, grain, [&](Range rows, std::size_t) {
    for (std::size_t first = rows.begin; first < rows.end; first += kBlockRows) {
      const std::size_t size = std::min(kBlockRows, rows.end - first);
      std::array<std::uint64_t, kBlockRows> states;
      states.fill(mix(col_count));
      for (std::size_t col = 0; col < col_count; col += 2) {
        // Two values share one mixing step, and an odd last column pairs with itself.
        const double* const left = x.get_column(col) + first;
        const double* const right =
            x.get_column(std::min(col + 1, col_count - 1)) + first;
        for (std::size_t i = 0; i < size; ++i) {
          states[i] = mix((states[i] ^ round_to_key(left[i])) +
                          round_to_key(right[i]) * kOddFactor);
        }
      }
      for (std::size_t i = 0; i < size; ++i) {
        hashes[first + i] = static_cast<double>(mix(states[i]) >> 11);
      }
    }
  });
}

}  // namespace steady
