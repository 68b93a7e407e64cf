// Communities of high modularity, each of which is connected:
//
//   const Seed seed = draw_seed(random);                         // on the host thread
//   const Communities result = find_communities(graph, {}, seed);  // on any thread
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "graph/graph.h"
#include "support/random.h"

namespace steady::leiden {

using Seed = std::uint64_t;

// All the randomness of a fit: it seeds the orders in which nodes are visited.
Seed draw_seed(Random& random);

struct LeidenOptions {
  double resolution = 1;  // not negative; higher gives more communities
  // The best of this many runs is kept. With 0, small graphs get up to 4 and large
  // ones 1.
  std::size_t start_count = 0;
};

struct Communities {
  graph::NodeLabels labels;  // of the nodes, from 0
  std::size_t community_count = 0;
  double resolution = 1;
  double quality = 0;  // the modularity at `resolution`, to about 1e-7
};

Communities find_communities(const graph::Graph& graph, const LeidenOptions& options,
                             Seed seed);

// find_communities() at each of `resolutions`, in parallel.
std::vector<Communities> sweep_resolutions(const graph::Graph& graph,
                                           const std::vector<double>& resolutions,
                                           std::size_t start_count, Seed seed);

// Exactly `k` communities. The resolution is bisected; if the count skips `k`, adjacent
// communities of the next finer partition are merged. Throws unless `k` is from the
// number of connected components to the number of nodes.
Communities find_k_communities(const graph::Graph& graph, std::size_t k,
                               std::size_t start_count, Seed seed);

}  // namespace steady::leiden
