#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <utility>

#include "support/buffer.h"
#include "support/ordered_bits.h"
#include "tree/spanning_tree.h"

namespace steady {

namespace {

constexpr int kIndexBits = 31;
constexpr int kDigitBits = 11;
constexpr std::size_t kDigitCount = std::size_t{1} << kDigitBits;

bool is_shorter(const Edge& a, const Edge& b) { return a.length < b.length; }

// A stable radix sort on the bits above kIndexBits.
void sort_by_prefix(Buffer<std::uint64_t>& items) {
  Buffer<std::uint64_t> sorted(items.size());
  for (int shift = kIndexBits; shift < 64; shift += kDigitBits) {
    std::array<std::uint32_t, kDigitCount + 1> starts{};
    for (const std::uint64_t item : items) ++starts[(item >> shift) % kDigitCount + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (const std::uint64_t item : items) {
      sorted[starts[(item >> shift) % kDigitCount]++] = item;
    }
    std::swap(items, sorted);
  }
}

}  // namespace

// The leading bits of the lengths order nearly all edges, and comparisons order the rest.
void sort_by_length(std::vector<Edge>& edges) {
  constexpr std::uint64_t kIndexMask = (std::uint64_t{1} << kIndexBits) - 1;
  if (edges.size() < kDigitCount / 4 || edges.size() > kIndexMask) {
    return std::stable_sort(edges.begin(), edges.end(), is_shorter);
  }
  Buffer<std::uint64_t> items(edges.size());
  for (std::size_t i = 0; i < edges.size(); ++i) {
    items[i] = (to_ordered_bits(edges[i].length) & ~kIndexMask) | i;
  }
  sort_by_prefix(items);
  std::vector<Edge> sorted;
  sorted.reserve(edges.size());
  for (const std::uint64_t item : items) sorted.push_back(edges[item & kIndexMask]);
  for (std::size_t first = 0, last = 1; first < items.size(); first = last++) {
    while (last < items.size() && (items[last] ^ items[first]) <= kIndexMask) ++last;
    Edge* const run = sorted.data() + first;
    if (!std::is_sorted(run, sorted.data() + last, is_shorter)) {
      std::stable_sort(run, sorted.data() + last, is_shorter);
    }
  }
  edges = std::move(sorted);
}

}  // namespace steady
