#include "selection/voting.h"

#include <algorithm>

#include "graph/exact_neighbours.h"
#include "graph/neighbours.h"
#include "support/job.h"
#include "support/parallel.h"

namespace steady::selection {

namespace {

// Below the size of the smallest rare group.
constexpr std::size_t kVoterCount = 10;
// Bounds the memory of the neighbour lists.
constexpr std::size_t kChunkSize = 1 << 16;

}  // namespace

std::vector<Votes> vote_on_rows(MatrixView reference, MatrixView queries,
                                const std::vector<RowLabels>& labelings) {
  const std::size_t voter_count =
      std::clamp<std::size_t>(reference.row_count / 4, 1, kVoterCount);
  std::vector<Votes> votes(labelings.size(), {RowLabels(queries.row_count),
                                              std::vector<double>(queries.row_count)});
  Progress progress("Labelling rows", queries.row_count);
  for (std::size_t first = 0; first < queries.row_count; first += kChunkSize) {
    Indices rows = make_index_sequence(std::min(kChunkSize, queries.row_count - first));
    for (std::size_t& row : rows) row += first;
    const graph::NeighbourTable table = graph::find_query_neighbours(
        reference, select_rows(queries, rows).get_view(), voter_count);
    parallel_for(labelings.size(), [&](std::size_t index, std::size_t) {
      const graph::NodeLabels labels(labelings[index].begin(), labelings[index].end());
      const graph::NodeLabels winners = graph::vote_labels(table, labels);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        const graph::NodeIndex* const voters = table.get_indices(i);
        const auto dissent_count = std::count_if(
            voters, voters + voter_count,
            [&](graph::NodeIndex voter) { return labels[voter] != winners[i]; });
        votes[index].labels[rows[i]] = static_cast<int>(winners[i]);
        votes[index].uncertainties[rows[i]] =
            static_cast<double>(dissent_count) / static_cast<double>(voter_count);
      }
    });
    progress.advance(rows.size());
  }
  return votes;
}

}  // namespace steady::selection
