// The two node-moving phases of the Leiden algorithm (Traag, Waltman and van Eck 2019).
// Ties go to the lowest label, so the order of a node's arcs does not matter.
#pragma once

#include "graph/graph.h"

namespace steady::leiden {

using graph::Graph;
using graph::NodeLabels;

// Moves single nodes between `communities` in rounds, until a round increases modularity
// by at most `min_round_gain`. The first round visits all nodes in `order`, and a later
// one those with a neighbour that moved.
void move_nodes(const Graph& graph, double resolution, const NodeLabels& order,
                double min_round_gain, NodeLabels& communities);

// Splits each community into connected parts, by merging single nodes in `order` into the
// adjacent part that increases modularity most. The paper randomises that choice; the
// greedy one is as good (Sahu, Kothapalli and Banerjee 2024).
graph::NodePartition refine_communities(const Graph& graph, double resolution,
                                        const NodeLabels& order,
                                        const graph::NodePartition& communities);

}  // namespace steady::leiden
