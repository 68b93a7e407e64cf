#include <atomic>
#include <cstdint>

#include "distance/neighbour_search.h"
#include "support/job.h"

namespace steady {

namespace {

constexpr std::size_t kMaxPairsPerPoint = 64;
constexpr std::size_t kMaxPairs = std::size_t{1} << 22;

struct CachedPair {
  double key;
  std::uint32_t other_block;
  std::uint8_t row;
  std::uint8_t col;
};

// A block's pairs, grouped by other_block.
using PairList = std::vector<CachedPair>;

class CachedSearch final : public NeighbourSearch {
 public:
  // `forward_pairs` holds each pair of two blocks once, under the earlier block.
  CachedSearch(const NeighbourSearch& source, std::vector<PairList> forward_pairs)
      : source_(source),
        forward_pairs_(std::move(forward_pairs)),
        backward_pairs_(forward_pairs_.size()) {
    for (std::uint32_t block = 0; block < forward_pairs_.size(); ++block) {
      for (const CachedPair& pair : forward_pairs_[block]) {
        if (pair.other_block == block) continue;
        backward_pairs_[pair.other_block].push_back(
            {pair.key, block, pair.col, pair.row});
      }
    }
  }

  const BlockLayout& get_layout() const override { return source_.get_layout(); }
  bool is_scan_expensive() const override { return false; }
  bool has_squared_keys() const override { return source_.has_squared_keys(); }

  void scan(Query& query, const MatchCallback& on_matches,
            const RowFilter&) const override {
    replay_pairs(forward_pairs_[query.block], query, on_matches);
    if (query.block_range.begin < query.block)
      replay_pairs(backward_pairs_[query.block], query, on_matches);
  }

 private:
  static void replay_pairs(const PairList& pairs, Query& query,
                           const MatchCallback& on_matches) {
    Matches matches;
    matches.cols.fill(0);
    for (auto pair = pairs.begin(); pair != pairs.end() && query.rows != 0;) {
      const std::size_t block = pair->other_block;
      BitMask rows = 0;
      for (; pair != pairs.end() && pair->other_block == block; ++pair) {
        const BitMask within = BitMask{pair->key <= query.radii[pair->row]};
        rows |= within << pair->row;
        matches.cols[pair->row] |= within << pair->col;
        matches.keys[pair->row * kMaxBlock + pair->col] = pair->key;
      }
      matches.rows = rows & query.rows;
      if (matches.rows != 0 && query.overlaps_node(BlockNode::make_leaf(block)))
        on_matches(block, matches);
      for (const std::size_t row : SetBitRange{rows}) matches.cols[row] = 0;
    }
  }

  const NeighbourSearch& source_;
  std::vector<PairList> forward_pairs_;
  std::vector<PairList> backward_pairs_;
};

}  // namespace

std::unique_ptr<NeighbourSearch> make_cached_search(const NeighbourSearch& search,
                                                    double key) {
  const BlockLayout& layout = search.get_layout();
  const std::size_t budget = std::min(kMaxPairs, kMaxPairsPerPoint * layout.size());
  std::atomic<std::size_t> cached_count{0};
  std::vector<PairList> forward_pairs(layout.get_block_count());
  search.for_each_block("Neighbours", [&](std::size_t block) {
    if (cached_count > budget) return;
    PairList pairs;
    Query query(block, layout.get_row_mask(block), key);
    query.block_range.begin = block;
    const auto on_matches = [&](std::size_t other, const Matches& matches) {
      for (const std::size_t row : SetBitRange{matches.rows}) {
        for (const std::size_t col : SetBitRange{matches.cols[row]}) {
          pairs.push_back({matches.key(row, col), static_cast<std::uint32_t>(other),
                           static_cast<std::uint8_t>(row),
                           static_cast<std::uint8_t>(col)});
        }
      }
      if (cached_count + pairs.size() > budget) query.rows = 0;
    };
    search.scan(query, on_matches, nullptr);
    cached_count += pairs.size();
    forward_pairs[block] = std::move(pairs);
  });
  if (cached_count > budget) return nullptr;
  return std::make_unique<CachedSearch>(search, std::move(forward_pairs));
}

}  // namespace steady
