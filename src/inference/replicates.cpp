#include "inference/replicates.h"

#include "support/parallel.h"

namespace steady::inference {

void run_replicate_blocks(
    std::size_t replicate_count,
    const std::function<void(Range replicates, DrawSequence sequence)>& run_block) {
  constexpr std::size_t kBlockSize = 256;
  parallel_ranges(replicate_count, kBlockSize, [&](Range replicates, std::size_t) {
    run_block(replicates, DrawSequence(replicates.begin));
  });
}

}  // namespace steady::inference
