#pragma once

#include <cstddef>
#include <cstdint>

namespace steady {

// A set of bit indices from 0 to 63.
using BitMask = std::uint64_t;

constexpr BitMask make_bit_mask(std::size_t index) { return BitMask{1} << index; }

// Sets bits 0 to count - 1.
constexpr BitMask make_low_bits_mask(std::size_t count) {
  return count >= 64 ? ~BitMask{0} : make_bit_mask(count) - 1;
}

// `mask` must be nonzero.
inline std::size_t find_lowest_bit(BitMask mask) { return __builtin_ctzll(mask); }

// Baseline x86-64 has no popcount instruction, so the built-in would be a library call.
constexpr std::size_t count_bits(BitMask mask) {
  mask -= (mask >> 1) & 0x5555555555555555;
  mask = (mask & 0x3333333333333333) + ((mask >> 2) & 0x3333333333333333);
  return (((mask + (mask >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101) >> 56;
}

// Iterates over the set bits in ascending order: for (auto index : SetBitRange{mask}).
struct SetBitRange {
  BitMask remaining;

  SetBitRange begin() const { return *this; }
  SetBitRange end() const { return {0}; }
  bool operator!=(SetBitRange other) const { return remaining != other.remaining; }
  void operator++() { remaining &= remaining - 1; }
  std::size_t operator*() const { return find_lowest_bit(remaining); }
};

}  // namespace steady
