// Each step down a column misses the cache, so rows are prefetched this far ahead.
constexpr std::size_t kPrefetchDistance = 24;

struct MergedPair {
  double kept_size;
  double removed_size;
  double distance;
};

// a * x + b * y. Where hclust() is compiled with fused multiply-adds, it fuses the first
// product. Subtracting T{} broadcasts a scalar weight.
template <typename Weight, typename T>
STEADY_INLINE T add_products(Weight a, T x, Weight b, T y) {
  return host_mul_add(HostLanguage::kFortran, a - T{}, x, b * y);
}

// The distance from the merged pair to a cluster of `size` points. T is double or Vec.
template <Recurrence kKind, typename T>
STEADY_INLINE T compute_merged_distance(MergedPair pair, T to_kept, T to_removed,
                                        T size) {
  const double total = pair.kept_size + pair.removed_size;
  if constexpr (kKind == Recurrence::kWard) {
    const T sum = add_products(pair.kept_size + size, to_kept, pair.removed_size + size,
                               to_removed);
    return host_mul_add(HostLanguage::kFortran, -size, pair.distance - T{}, sum) /
           (total + size);
  } else if constexpr (kKind == Recurrence::kSingle) {
    return lane_min(to_kept, to_removed);
  } else if constexpr (kKind == Recurrence::kComplete) {
    return lane_max(to_kept, to_removed);
  } else if constexpr (kKind == Recurrence::kAverage) {
    return add_products(pair.kept_size, to_kept, pair.removed_size, to_removed) / total;
  } else if constexpr (kKind == Recurrence::kMcQuitty) {
    return (to_kept + to_removed) / 2;
  } else if constexpr (kKind == Recurrence::kMedian) {
    return (to_kept + to_removed - pair.distance / 2) / 2;
  } else {
    return (add_products(pair.kept_size, to_kept, pair.removed_size, to_removed) -
            pair.kept_size * pair.removed_size * pair.distance / total) /
           total;
  }
}

template <Recurrence kKind>
STEADY_INLINE std::size_t update_column_region(const MergeStep step, MergedPair pair,
                                               const std::uint32_t* slots,
                                               std::size_t count,
                                               DistanceChange* changes) {
  std::size_t change_count = 0;
  for (std::size_t offset = 0; offset < count; ++offset) {
    if (offset + kPrefetchDistance < count) {
      const double* const prefetched = step.rows[slots[offset + kPrefetchDistance]];
      __builtin_prefetch(prefetched + step.kept);
      __builtin_prefetch(prefetched + step.removed);
    }
    const std::size_t slot = slots[offset];
    double* const row = step.rows[slot];
    const double to_kept = row[step.kept];
    const double to_removed = row[step.removed];
    const double distance =
        compute_merged_distance<kKind>(pair, to_kept, to_removed, step.sizes[slot]);
    const RowNeighbour& nearest = step.neighbours[slot];
    // Only a distance that falls to the lower of the old two can make a new tie.
    const double tie_limit =
        nearest.slot == RowNeighbour::kUnknown ? to_removed : nearest.other_bound;
    const bool may_tie = (distance <= tie_limit) & (distance < to_kept);
    if (may_tie | (nearest.slot == step.kept) | (nearest.slot == step.removed)) {
      changes[change_count++] = {slot, distance};
    } else {
      row[step.kept] = distance;
    }
  }
  return change_count;
}

template <Recurrence kKind>
STEADY_INLINE std::size_t update_between_region(const MergeStep step, MergedPair pair,
                                                const std::uint32_t* slots,
                                                std::size_t count,
                                                DistanceChange* changes) {
  double* const kept_row = step.rows[step.kept];
  std::size_t change_count = 0;
  for (std::size_t offset = 0; offset < count; ++offset) {
    if (offset + 2 * kPrefetchDistance < count) {
      __builtin_prefetch(step.rows[slots[offset + 2 * kPrefetchDistance]] + step.removed);
    }
    const std::size_t slot = slots[offset];
    kept_row[slot] = compute_merged_distance<kKind>(
        pair, kept_row[slot], step.rows[slot][step.removed], step.sizes[slot]);
    if (step.neighbours[slot].slot == step.removed)
      changes[change_count++] = {slot, kInfinity};
  }
  return change_count;
}

template <Recurrence kKind>
STEADY_INLINE void update_row_region(const MergeStep step, MergedPair pair) {
  double* const kept_row = step.rows[step.kept];
  const double* const removed_row = step.rows[step.removed];
  std::size_t slot = step.removed + 1;
  for (; slot + kLanes <= step.slots; slot += kLanes) {
    store(kept_row + slot, compute_merged_distance<kKind>(pair, load(kept_row + slot),
                                                          load(removed_row + slot),
                                                          load(step.sizes + slot)));
  }
  for (; slot < step.slots; ++slot) {
    kept_row[slot] = compute_merged_distance<kKind>(pair, kept_row[slot],
                                                    removed_row[slot], step.sizes[slot]);
  }
}

template <MatrixRegion kRegion, Recurrence kKind>
std::size_t update_by_recurrence(const MergeStep& step, const std::uint32_t* slots,
                                 std::size_t count, DistanceChange* changes) {
  const MergedPair pair{step.sizes[step.kept], step.sizes[step.removed],
                        step.rows[step.kept][step.removed]};
  if constexpr (kRegion == MatrixRegion::kColumn) {
    return update_column_region<kKind>(step, pair, slots, count, changes);
  } else if constexpr (kRegion == MatrixRegion::kBetween) {
    return update_between_region<kKind>(step, pair, slots, count, changes);
  } else {
    update_row_region<kKind>(step, pair);
    return 0;
  }
}

template <MatrixRegion kRegion>
std::size_t update_region(const MergeStep& step, const std::uint32_t* slots,
                          std::size_t count, DistanceChange* changes) {
  switch (step.recurrence) {
    case Recurrence::kWard:
      return update_by_recurrence<kRegion, Recurrence::kWard>(step, slots, count,
                                                              changes);
    case Recurrence::kSingle:
      return update_by_recurrence<kRegion, Recurrence::kSingle>(step, slots, count,
                                                                changes);
    case Recurrence::kComplete:
      return update_by_recurrence<kRegion, Recurrence::kComplete>(step, slots, count,
                                                                  changes);
    case Recurrence::kAverage:
      return update_by_recurrence<kRegion, Recurrence::kAverage>(step, slots, count,
                                                                 changes);
    case Recurrence::kMcQuitty:
      return update_by_recurrence<kRegion, Recurrence::kMcQuitty>(step, slots, count,
                                                                  changes);
    case Recurrence::kMedian:
      return update_by_recurrence<kRegion, Recurrence::kMedian>(step, slots, count,
                                                                changes);
    default:
      return update_by_recurrence<kRegion, Recurrence::kCentroid>(step, slots, count,
                                                                  changes);
  }
}

STEADY_INLINE double reduce_lane_minimum(Vec value) {
  double minimum = value[0];
  STEADY_UNROLL
  for (std::size_t lane = 1; lane < kLanes; ++lane) {
    minimum = lane_min<double>(value[lane], minimum);
  }
  return minimum;
}

std::size_t find_first_minimum(const double* values, const double* floors,
                               std::size_t count, double bound) {
  constexpr std::size_t kBlock = 8 * kLanes;
  double minimum = kInfinity;
  std::size_t found = count;
  std::size_t offset = 0;
  for (; offset + kBlock <= count && minimum > bound; offset += kBlock) {
    Vec block = lane_max(load(values + offset), load(floors + offset));
    STEADY_UNROLL
    for (std::size_t next = kLanes; next < kBlock; next += kLanes) {
      block = lane_min(
          block, lane_max(load(values + offset + next), load(floors + offset + next)));
    }
    const double block_minimum = reduce_lane_minimum(block);
    found = block_minimum < minimum ? offset : found;
    minimum = lane_min(block_minimum, minimum);
  }
  for (; offset < count && minimum > bound; ++offset) {
    const double value = lane_max(values[offset], floors[offset]);
    found = value < minimum ? offset : found;
    minimum = lane_min(value, minimum);
  }
  while (found < count && lane_max(values[found], floors[found]) != minimum) ++found;
  return found;
}

double copy_distances(const double* source, std::size_t count, bool squared,
                      double* destination) {
  Vec minimum = broadcast(kInfinity);
  Mask defined = Vec{} == Vec{};
  std::size_t offset = 0;
  for (; offset + kLanes <= count; offset += kLanes) {
    Vec value = load(source + offset);
    if (squared) value *= value;
    store(destination + offset, value);
    minimum = lane_min(value, minimum);
    defined &= value <= kInfinity;
  }
  double result = reduce_lane_minimum(minimum);
  bool any_undefined = to_lane_bits(~defined) != 0;
  for (; offset < count; ++offset) {
    destination[offset] = squared ? source[offset] * source[offset] : source[offset];
    result = lane_min(destination[offset], result);
    any_undefined |= std::isnan(destination[offset]);
  }
  return any_undefined ? kUndefined : result;
}
