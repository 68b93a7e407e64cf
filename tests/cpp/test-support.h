#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <vector>

#include "fixtures.h"
#include "support/bits.h"
#include "support/disjoint_sets.h"
#include "support/equal_rows.h"
#include "support/error.h"
#include "support/parallel.h"

namespace steady::test {

context("support") {
  test_that("SetBitRange lists the set bits in ascending order") {
    Indices indices;
    for (const std::size_t index : SetBitRange{make_bit_mask(63) | 5}) {
      indices.push_back(index);
    }
    expect_true(indices == (Indices{0, 2, 63}));
    expect_true(count_bits(make_low_bits_mask(64)) == 64);
  }

  test_that("Buffer is aligned to a cache line") {
    const Buffer<char> buffer(3);
    expect_true(reinterpret_cast<std::uintptr_t>(buffer.data()) % kCacheLine == 0);
  }

  test_that("the root of a disjoint set is its smallest member") {
    DisjointSets sets(5);
    expect_true(sets.unite(4, 3));
    expect_true(sets.unite(3, 1));
    expect_false(sets.unite(1, 4));
    expect_true(sets.find_root(4) == 1);
    expect_true(sets.find_root(2) == 2);
  }

  test_that("find_first_equal_rows() reads past equal leading columns, and -0 equals 0") {
    const double values[] = {0, -0.0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 4};
    expect_true(find_first_equal_rows({values, 3, 4}) == (Indices{0, 0, 2}));
  }

  test_that("sample_distinct() of the whole range is a permutation") {
    TestRandom random(1);
    Indices sample = sample_distinct(random, 100, 100);
    std::sort(sample.begin(), sample.end());
    expect_true(sample == make_index_sequence(100));
  }

  test_that("parallel_for() runs each task once, and nested loops serially") {
    const Job job = make_job(2);
    std::vector<std::atomic<std::size_t>> counts(100);
    parallel_for(counts.size(), [&](std::size_t index, std::size_t) {
      counts[index] += get_worker_count();
    });
    expect_true(std::count(counts.begin(), counts.end(), 1U) == 100);
  }

  test_that("parallel_for() rethrows a task's exception, and the job stays usable") {
    const Job job = make_job(2);
    const Task task = [](std::size_t index, std::size_t) {
      if (index == 7) throw Error("test", "Task 7 failed.");
    };
    expect_error_as(parallel_for(20, task), Error);
    CATCH_CHECK_NOTHROW(parallel_for(7, task));
  }

  test_that("parallel_pipeline() prepares in order and does not overwrite a busy slot") {
    const Job job = make_job(2);
    Indices slots(3);
    Indices prepared;
    Indices received(50);
    parallel_pipeline(
        received.size(), slots.size(),
        [&](std::size_t index) { prepared.push_back(slots[index % 3] = index); },
        [&](std::size_t index, std::size_t) { received[index] = slots[index % 3]; });
    expect_true(prepared == make_index_sequence(50));
    expect_true(received == prepared);
  }
}

}  // namespace steady::test
