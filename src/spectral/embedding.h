// The leading eigenvectors of the normalised affinity matrix of the neighbour graph (Ng,
// Jordan and Weiss 2002), with local scaling (Zelnik-Manor and Perona 2004). The first k
// columns serve k clusters, so one embedding serves every smaller k.
#pragma once

#include <cstddef>
#include <vector>

#include "graph/graph.h"
#include "graph/neighbours.h"

namespace steady::spectral {

// Nodes i and j are adjacent if either is a neighbour of the other, with the weight
// exp(-d(i, j)^2 / (s(i) s(j))), where s is the distance to the 7th neighbour.
graph::Graph build_affinity_graph(const graph::Neighbours& neighbours);

struct Embedding {
  graph::NodeMap nodes;
  graph::NodePartition components;
  // Decreasing from 1, which occurs once for each component.
  std::vector<double> eigenvalues;
  // A row for each node. Empty if `dimension` is at most the number of components.
  Matrix vectors;
};

// `dimension` is at least 1, and is capped at the number of nodes.
Embedding compute_embedding(const graph::Neighbours& neighbours, std::size_t dimension);

// The peak bytes of compute_embedding() and of the k-means that follows it.
double estimate_embedding_memory(double row_count, double neighbour_count,
                                 double dimension);

}  // namespace steady::spectral
