#include "spectral/embedding.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "linalg/lanczos.h"
#include "support/parallel.h"

namespace steady::spectral {

namespace {

using graph::Arc;
using graph::Graph;
using graph::NodeIndex;

// Zelnik-Manor and Perona's choice.
constexpr std::size_t kScaleRank = 7;
// The floor on affinities is exp(-kMaxExponent), which keeps an outlier attached and the
// eigenvalues of weakly joined groups distinct.
constexpr double kMaxExponent = 10;
// The relative residual of the filtered operator's eigenpairs.
constexpr double kTolerance = 1e-7;
// The filter amplifies the top of the spectrum by at most this factor.
constexpr double kMaxAmplification = 50;
constexpr double kMaxFilterDegree = 100;

// D^-1/2 W D^-1/2, in which the known eigenvector of each component is moved from
// eigenvalue 1 to -1. A Lanczos iteration would find only one of them.
class DeflatedAffinity {
 public:
  DeflatedAffinity(const Graph& graph, const graph::NodePartition& components)
      : graph_(graph),
        components_(components.labels),
        factors_(graph.get_node_count()),
        indicators_(graph.get_node_count()),
        scaled_input_(graph.get_node_count()),
        projections_(components.group_count) {
    std::vector<double> volumes(components.group_count);
    for (std::size_t node = 0; node < size(); ++node) {
      volumes[components_[node]] += graph.get_strength(node);
    }
    for (std::size_t node = 0; node < size(); ++node) {
      factors_[node] = 1 / std::sqrt(graph.get_strength(node));
      indicators_[node] =
          std::sqrt(graph.get_strength(node) / volumes[components_[node]]);
    }
  }

  std::size_t size() const { return graph_.get_node_count(); }
  // The entry of `node` in the unit eigenvector of its component.
  double get_indicator(std::size_t node) const { return indicators_[node]; }

  void multiply(const double* input, double* output) {
    constexpr std::size_t kGrain = 4096;
    std::fill(projections_.begin(), projections_.end(), 0.0);
    for (std::size_t node = 0; node < size(); ++node) {
      scaled_input_[node] = factors_[node] * input[node];
      projections_[components_[node]] += indicators_[node] * input[node];
    }
    parallel_ranges(size(), kGrain, [&](Range nodes, std::size_t) {
      for (std::size_t node = nodes.begin; node < nodes.end; ++node) {
        double sum = graph_.get_loop_strength(node) * scaled_input_[node];
        for (const Arc arc : graph_.get_arcs(node)) {
          sum += arc.weight * scaled_input_[arc.target];
        }
        output[node] = factors_[node] * sum -
                       2 * indicators_[node] * projections_[components_[node]];
      }
    });
  }

 private:
  const Graph& graph_;
  const graph::NodeLabels& components_;
  std::vector<double> factors_;
  std::vector<double> indicators_;
  std::vector<double> scaled_input_;
  std::vector<double> projections_;
};

// The eigenvalues of a large graph crowd near 1, where Lanczos needs thousands of steps,
// each with an orthogonalisation. A Chebyshev polynomial that is bounded on [-1, cutoff]
// and increasing above it has the same leading eigenvectors, and needs few.
EigenPairs solve_filtered(const SymmetricOperator& multiply, std::size_t size,
                          std::size_t pair_count, double cutoff) {
  const double centre = (cutoff - 1) / 2;
  const double factor = 2 / (cutoff + 1);
  const auto degree = static_cast<int>(
      std::clamp(std::acosh(kMaxAmplification) / std::acosh((1 - centre) * factor), 1.0,
                 kMaxFilterDegree));
  std::vector<double> previous(size);
  std::vector<double> product(size);
  const auto apply_filter = [&](const double* input, double* output) {
    std::copy_n(input, size, output);
    std::fill(previous.begin(), previous.end(), 0.0);
    for (int step = 0; step < degree; ++step) {
      multiply(output, product.data());
      const double step_factor = step == 0 ? factor : 2 * factor;
      for (std::size_t i = 0; i < size; ++i) {
        const double next = step_factor * (product[i] - centre * output[i]) - previous[i];
        previous[i] = std::exchange(output[i], next);
      }
    }
  };
  EigenPairs pairs = find_leading_eigenpairs(apply_filter, size, pair_count, kTolerance);
  for (std::size_t pair = 0; pair < pair_count; ++pair) {
    const double* const vector = pairs.vectors.get_column(pair);
    multiply(vector, product.data());
    pairs.values[pair] = std::inner_product(vector, vector + size, product.data(), 0.0);
  }
  return pairs;
}

EigenPairs solve_deflated(DeflatedAffinity& affinity, std::size_t pair_count) {
  constexpr std::size_t kMinFilteredSize = 200;
  const std::size_t size = affinity.size();
  const auto multiply = [&](const double* input, double* output) {
    affinity.multiply(input, output);
  };
  if (size < std::max(kMinFilteredSize, 8 * pair_count)) {
    return find_leading_eigenpairs(multiply, size, pair_count, kTolerance / 100);
  }
  // Ritz values interlace eigenvalues, so every requested eigenvalue is above this one.
  const double cutoff =
      find_leading_eigenpairs(multiply, size, pair_count + 1, kInfinity).values.back();
  return solve_filtered(multiply, size, pair_count, std::min(cutoff, 1 - 1e-6));
}

}  // namespace

Graph build_affinity_graph(const graph::Neighbours& neighbours) {
  const graph::NeighbourTable& table = neighbours.table;
  const std::size_t neighbour_count = table.get_neighbour_count();
  const std::size_t scale_slot = std::min(kScaleRank, neighbour_count) - 1;
  std::vector<int> from;
  std::vector<int> to;
  std::vector<double> weights;
  const auto add_edge = [&](std::size_t a, std::size_t b, double weight) {
    from.push_back(static_cast<int>(a));
    to.push_back(static_cast<int>(b));
    weights.push_back(weight);
  };
  const std::vector<double> loop_strengths = neighbours.nodes.compute_loop_strengths();
  for (NodeIndex node = 0; node < table.get_row_count(); ++node) {
    if (loop_strengths[node] > 0) add_edge(node, node, loop_strengths[node] / 2);
    for (std::size_t slot = 0; slot < neighbour_count; ++slot) {
      const NodeIndex other = table.get_indices(node)[slot];
      const NodeIndex* const reverse = table.get_indices(other);
      if (other < node && std::count(reverse, reverse + neighbour_count, node) > 0)
        continue;
      const double distance = table.get_distances(node)[slot];
      const double exponent = distance / table.get_distances(node)[scale_slot] *
                              (distance / table.get_distances(other)[scale_slot]);
      // The comparison also catches the NaN of infinite distances.
      add_edge(node, other,
               std::exp(exponent < kMaxExponent ? -exponent : -kMaxExponent));
    }
  }
  graph::NodeLabels identity(table.get_row_count());
  std::iota(identity.begin(), identity.end(), 0);
  return graph::build_graph({from.data(), to.data(), weights.data(), weights.size(), 0},
                            identity, table.get_row_count());
}

Embedding compute_embedding(const graph::Neighbours& neighbours, std::size_t dimension) {
  const Graph graph = build_affinity_graph(neighbours);
  const std::size_t node_count = graph.get_node_count();
  dimension = std::min(dimension, node_count);
  Embedding embedding{neighbours.nodes, find_components(graph), {}, {}};
  const std::size_t component_count = embedding.components.group_count;
  embedding.eigenvalues.assign(std::min(dimension, component_count), 1.0);
  if (dimension <= component_count) return embedding;

  DeflatedAffinity affinity(graph, embedding.components);
  const EigenPairs pairs = solve_deflated(affinity, dimension - component_count);
  embedding.eigenvalues.insert(embedding.eigenvalues.end(), pairs.values.begin(),
                               pairs.values.end());
  embedding.vectors = Matrix(node_count, dimension);
  std::fill_n(embedding.vectors.get_column(0), node_count * component_count, 0.0);
  for (std::size_t node = 0; node < node_count; ++node) {
    embedding.vectors(node, embedding.components.labels[node]) =
        affinity.get_indicator(node);
  }
  std::copy_n(pairs.vectors.get_view().data, node_count * pairs.values.size(),
              embedding.vectors.get_column(component_count));
  return embedding;
}

double estimate_embedding_memory(double row_count, double neighbour_count,
                                 double dimension) {
  // The Lanczos basis, its copy at a restart, and the results.
  const double vector_count = 6 * dimension + 40;
  const double edge_bytes = 2 * sizeof(int) + sizeof(double);
  return row_count * (vector_count * sizeof(double) + neighbour_count * edge_bytes);
}

}  // namespace steady::spectral
