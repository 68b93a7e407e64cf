#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "support/bits.h"
#include "support/ordered_bits.h"

namespace steady {

// A minimum priority queue of entries whose operator> compares their `length` first. The
// lengths are partitioned into buckets on a logarithmic scale, with a small heap each.
template <typename Entry>
class BucketQueue {
 public:
  // Lengths outside the range from `min_length` to `max_length` are only slower.
  BucketQueue(double min_length, double max_length)
      : min_key_(to_ordered_bits(min_length)), heaps_(kBucketCount) {
    const std::uint64_t range =
        std::max(to_ordered_bits(max_length), min_key_) - min_key_;
    while ((range >> shift_) >= kBucketCount) ++shift_;
  }

  bool empty() const { return occupied_words_ == 0; }

  void push(const Entry& entry) {
    const std::uint64_t offset =
        std::max(to_ordered_bits(entry.length), min_key_) - min_key_;
    const std::size_t bucket =
        std::min<std::uint64_t>(offset >> shift_, kBucketCount - 1);
    std::vector<Entry>& heap = heaps_[bucket];
    heap.push_back(entry);
    std::push_heap(heap.begin(), heap.end(), std::greater<>());
    occupied_[bucket / kWordBits] |= make_bit_mask(bucket % kWordBits);
    occupied_words_ |= make_bit_mask(bucket / kWordBits);
  }

  const Entry& get_top() const { return heaps_[find_first_bucket()].front(); }

  Entry pop() {
    const std::size_t bucket = find_first_bucket();
    const std::size_t word = bucket / kWordBits;
    std::vector<Entry>& heap = heaps_[bucket];
    std::pop_heap(heap.begin(), heap.end(), std::greater<>());
    const Entry entry = heap.back();
    heap.pop_back();
    occupied_[word] &= occupied_[word] - BitMask{heap.empty()};
    occupied_words_ &= occupied_words_ - BitMask{occupied_[word] == 0};
    return entry;
  }

 private:
  static constexpr std::size_t kWordBits = 64;
  static constexpr std::size_t kBucketCount = kWordBits * kWordBits;

  std::size_t find_first_bucket() const {
    const std::size_t word = find_lowest_bit(occupied_words_);
    return word * kWordBits + find_lowest_bit(occupied_[word]);
  }

  std::uint64_t min_key_;
  int shift_ = 0;
  std::vector<std::vector<Entry>> heaps_;
  std::array<BitMask, kWordBits> occupied_{};  // a bit for each bucket
  BitMask occupied_words_ = 0;
};

}  // namespace steady
