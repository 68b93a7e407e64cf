#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>

#include "support/huge_pages.h"

namespace steady {

constexpr std::size_t kCacheLine = 64;

constexpr std::size_t divide_up(std::size_t count, std::size_t step) {
  return (count + step - 1) / step;
}

constexpr std::size_t round_up(std::size_t count, std::size_t step) {
  return divide_up(count, step) * step;
}

// Uninitialised, cache-line-aligned storage. Unlike std::vector it leaves the first
// touch of each page to the thread that fills it.
template <typename T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  explicit Buffer(std::size_t size)
      : storage_(new std::byte[size * sizeof(T) + kCacheLine]), size_(size) {
    void* start = storage_.get();
    std::size_t space = size * sizeof(T) + kCacheLine;
    data_ = static_cast<T*>(std::align(kCacheLine, size * sizeof(T), start, space));
    prefer_huge_pages(data_, size * sizeof(T));
  }

  std::size_t size() const { return size_; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  T& operator[](std::size_t i) { return data_[i]; }
  const T& operator[](std::size_t i) const { return data_[i]; }

 private:
  std::unique_ptr<std::byte[]> storage_;
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace steady
