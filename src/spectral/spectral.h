// Normalised spectral clustering:
//
//   const kmeans::StartDraws draws = draw_starts(random, row_count, k, 10);  // on the
//   host const Embedding embedding = compute_embedding(neighbours, max_k);   // on any
//   thread const graph::NodeLabels labels = cluster_embedding(embedding, draws);
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "distance/distances.h"
#include "kmeans/starts.h"
#include "spectral/embedding.h"

namespace steady::spectral {

// The k-means++ starts for `k` clusters, which depend on no values. There are none if `k`
// exceeds `row_count`.
kmeans::StartDraws draw_starts(Random& random, std::size_t row_count, std::size_t k,
                               std::size_t start_count);

// The first `k` columns with unit-length rows, for each row of the data. `k` must exceed
// the number of components, and not the embedding's dimension.
Matrix normalise_embedding(const Embedding& embedding, std::size_t k);

using DistancesFactory = std::function<std::unique_ptr<Distances>()>;

// The label of each row, from 0 by decreasing size. Throws if draws.cluster_count exceeds
// the number of nodes. If it is below the number of components, the eigenvectors cannot
// say which components belong together: they are joined by single linkage on the rows'
// distances, or without `make_distances` the function throws.
graph::NodeLabels cluster_embedding(const Embedding& embedding,
                                    const kmeans::StartDraws& draws,
                                    const DistancesFactory& make_distances = nullptr);

}  // namespace steady::spectral
