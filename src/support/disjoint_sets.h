#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace steady {

// Lock-free union-find (Anderson and Woll 1991). The root of a set is its smallest
// member, so the result does not depend on the order of the unions.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t size) : parents_(size) {
    for (std::size_t i = 0; i < size; ++i) set_parent(i, i);
  }

  std::size_t find_root(std::size_t member) {
    for (std::size_t next = get_parent(member); next != member;
         next = get_parent(member)) {
      const std::size_t grandparent = get_parent(next);
      if (grandparent == next) return next;
      set_parent(member, grandparent);
      member = grandparent;
    }
    return member;
  }

  // Returns true if `a` and `b` were in different sets.
  bool unite(std::size_t a, std::size_t b) {
    for (a = find_root(a), b = find_root(b); a != b; a = find_root(a), b = find_root(b)) {
      if (a < b) std::swap(a, b);
      std::uint32_t expected = static_cast<std::uint32_t>(a);
      if (parents_[a].compare_exchange_weak(expected, static_cast<std::uint32_t>(b),
                                            std::memory_order_relaxed)) {
        return true;
      }
    }
    return false;
  }

 private:
  std::size_t get_parent(std::size_t member) const {
    return parents_[member].load(std::memory_order_relaxed);
  }
  void set_parent(std::size_t member, std::size_t next) {
    parents_[member].store(static_cast<std::uint32_t>(next), std::memory_order_relaxed);
  }

  std::vector<std::atomic<std::uint32_t>> parents_;
};

}  // namespace steady
