// Monte Carlo evaluation of null distributions, on a fixed sequence of draws.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "support/matrix.h"
#include "support/split_mix.h"

namespace steady::inference {

// Its seeds are constants, so a p-value is a function of the data alone and the host's
// generator does not advance.
class DrawSequence {
 public:
  explicit DrawSequence(std::uint64_t seed) : state_(split_mix::mix_bits(seed + 1)) {}

  // In [0, 1).
  double draw_uniform() { return static_cast<double>(draw_bits() >> 11) * 0x1p-53; }
  // Below `size`, which is at most 2^32.
  std::size_t draw_index(std::size_t size) { return ((draw_bits() >> 32) * size) >> 32; }

  // A step of the Fisher-Yates shuffle: draws one of the `values` from index
  // `drawn_count` on, and moves it to that index.
  template <typename Value>
  Value draw_next(std::vector<Value>& values, std::size_t drawn_count) {
    Value& source = values[drawn_count + draw_index(values.size() - drawn_count)];
    const Value value = std::exchange(source, values[drawn_count]);
    return values[drawn_count] = value;
  }

 private:
  std::uint64_t draw_bits() { return split_mix::draw_bits(state_); }

  std::uint64_t state_;
};

// Runs blocks of replicates in parallel. Each block has its own sequence, so results do
// not depend on the thread count.
void run_replicate_blocks(
    std::size_t replicate_count,
    const std::function<void(Range replicates, DrawSequence sequence)>& run_block);

}  // namespace steady::inference
