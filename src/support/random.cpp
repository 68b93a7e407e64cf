#include "support/random.h"

#include <unordered_map>
#include <unordered_set>

namespace steady {

namespace {

// Above this population size R uses rejection sampling, unless it draws more than half.
constexpr std::size_t kMinRejectionSize = 10000000;

Indices sample_by_rejection(Random& random, std::size_t size, std::size_t count) {
  Indices chosen;
  std::unordered_set<std::size_t> seen;
  while (chosen.size() < count) {
    const std::size_t draw = random.draw_index(size);
    if (seen.insert(draw).second) chosen.push_back(draw);
  }
  return chosen;
}

// The identity permutation with sparse overrides, for a few draws from a large range.
class SparsePermutation {
 public:
  std::size_t& operator[](std::size_t index) {
    return overrides_.try_emplace(index, index).first->second;
  }

 private:
  std::unordered_map<std::size_t, std::size_t> overrides_;
};

// A partial Fisher-Yates shuffle: each drawn value is replaced by the last one.
template <typename Permutation>
Indices sample_by_swapping(Permutation permutation, Random& random, std::size_t size,
                           std::size_t count) {
  Indices chosen(count);
  for (std::size_t& value : chosen) {
    const std::size_t index = random.draw_index(size);
    value = permutation[index];
    permutation[index] = permutation[--size];
  }
  return chosen;
}

}  // namespace

Indices sample_distinct(Random& random, std::size_t size, std::size_t count) {
  if (size > kMinRejectionSize && count <= size / 2) {
    return sample_by_rejection(random, size, count);
  }
  if (count < size / 128)
    return sample_by_swapping(SparsePermutation(), random, size, count);
  return sample_by_swapping(make_index_sequence(size), random, size, count);
}

Indices sample_with_replacement(Random& random, std::size_t size, std::size_t count) {
  Indices chosen(count);
  random.fill_indices(size, chosen);
  return chosen;
}

}  // namespace steady
