#pragma once

#include <cstdint>
#include <cstring>

namespace steady {

// An integer that compares as `value` does. `value` must not be NaN.
inline std::uint64_t to_ordered_bits(double value) {
  value += 0.0;  // turns -0 into 0
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(bits));
  return bits ^ ((0 - (bits >> 63)) | (std::uint64_t{1} << 63));
}

}  // namespace steady
