#include "selection/family_fitter.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "distance/computed.h"
#include "graph/shared_neighbours.h"
#include "hclust/build_tree.h"
#include "kmeans/kmeans.h"
#include "leiden/leiden.h"
#include "mixture/classification.h"
#include "mixture/em.h"
#include "selection/components.h"
#include "selection/modes.h"
#include "selection/valley_search.h"
#include "spectral/spectral.h"
#include "support/equal_rows.h"
#include "support/error.h"
#include "support/parallel.h"

namespace steady::selection {

namespace {

// The usual size of a neighbourhood in graph clustering. A neighbourhood is also limited
// to a quarter of the rows, or it would span the groups of a small table.
constexpr std::size_t kNeighbourCount = 15;
// A covariance matrix has 55 parameters in this many dimensions, which is as many as a
// cluster of typical size can estimate.
constexpr std::size_t kMaxMixtureDimension = 10;

// k-means++ starts. An embedding or whitened data, which is only one input among several,
// gets half as many.
constexpr std::size_t kStartCount = 10;

template <typename Labels>
RowLabels to_row_labels(const Labels& labels) {
  RowLabels row_labels(labels.size());
  std::transform(labels.begin(), labels.end(), row_labels.begin(),
                 [](auto label) { return static_cast<int>(label) + 1; });
  return row_labels;
}

// Calls fit(index) in parallel, from the largest k down. A fit that throws an Error, as
// when k exceeds the distinct row count, gives an empty partition.
std::vector<RowLabels> fit_each_k(std::size_t count,
                                  const std::function<RowLabels(std::size_t)>& fit) {
  std::vector<RowLabels> partitions(count);
  parallel_for(count, [&](std::size_t task, std::size_t) {
    const std::size_t index = count - 1 - task;
    try {
      partitions[index] = fit(index);
    } catch (const Error&) {
      partitions[index].clear();
    }
  });
  return partitions;
}

// The labels of EM from the partition in `starts` that is best after a few iterations.
RowLabels run_em(const mixture::Data& data, mixture::Model model, std::size_t k,
                 const std::vector<const RowLabels*>& starts) {
  // Only the labels are used, and they converge long before the likelihood.
  mixture::EmOptions options;
  options.tolerance = 1e-4;
  options.max_iterations = 5;
  options.prior.emplace();
  mixture::Fit best;
  bool has_fit = false;
  Indices labels;
  for (const RowLabels* start : starts) {
    if (start->empty()) continue;
    labels.assign(start->begin(), start->end());
    for (std::size_t& label : labels) --label;
    mixture::Fit fit = mixture::EmDriver(data, model, k, options)
                           .run_from_memberships(mixture::make_label_source(labels));
    if (fit.is_fitted() && (!has_fit || fit.log_likelihood > best.log_likelihood)) {
      best = std::move(fit);
      has_fit = true;
    }
  }
  if (has_fit && !best.converged) {
    options.max_iterations = 45;
    best =
        mixture::EmDriver(data, model, k, options).run_from_parameters(best.parameters);
  }
  if (!has_fit || !best.is_fitted()) return {};
  mixture::RowResults results;
  results.labels = labels.data();
  mixture::classify_rows(data, best.parameters, results);
  return to_row_labels(labels);
}

// The best of `start_count` k-means++ starts for each of `k_values`.
std::vector<RowLabels> fit_kmeans_range(MatrixView x, const Indices& k_values,
                                        std::size_t start_count,
                                        const SeededRandom& random) {
  kmeans::KmeansOptions options;
  options.init = kmeans::Init::kPlusPlus;
  options.start_count = start_count;
  const kmeans::KmeansData data(x);
  const kmeans::StartSampler sampler(x);
  return fit_each_k(k_values.size(), [&](std::size_t index) {
    SeededRandom stream = random.derive_stream(k_values[index]);
    const kmeans::StartDraws draws =
        sampler.draw_starts(stream, k_values[index], options);
    return to_row_labels(kmeans::fit_best_start(data, draws, options).labels);
  });
}

}  // namespace

FamilyFitter::FamilyFitter(MatrixView x, const SeededRandom& random)
    : x_(x),
      random_(random),
      distinct_count_(list_distinct_rows(find_first_equal_rows(x)).size()) {}

const graph::Neighbours& FamilyFitter::get_neighbours() {
  if (!neighbours_) {
    const std::size_t count =
        std::clamp<std::size_t>(distinct_count_ / 4, 1, kNeighbourCount);
    neighbours_ = graph::find_neighbours(x_, {}, count);
  }
  return *neighbours_;
}

const graph::Graph& FamilyFitter::get_graph() {
  if (!graph_) graph_.emplace(graph::build_jaccard_graph(get_neighbours()));
  return *graph_;
}

std::vector<RowLabels> FamilyFitter::fit_family(Family family, const Indices& k_values) {
  switch (family) {
    case Family::kKmeans:
      return fit_kmeans(k_values);
    case Family::kWard:
      return fit_ward(k_values);
    case Family::kEqualMixture:
      return fit_mixtures("EEE", k_values);
    case Family::kVaryingMixture:
      return fit_mixtures("VVV", k_values);
    case Family::kSpectral:
      return fit_spectral(k_values);
    case Family::kLeiden:
      return fit_leiden(k_values);
    case Family::kValley: {
      SeededRandom stream = random_;
      return {k_values.size(), refit_valleys(x_, k_values.back(), stream)};
    }
    case Family::kModes:
      return {k_values.size(),
              find_density_modes(get_neighbours(), get_min_group_size(x_.row_count))};
  }
  return {};
}

std::vector<RowLabels> FamilyFitter::fit_kmeans(const Indices& k_values) {
  std::vector<RowLabels>& partitions = kmeans_partitions_[k_values];
  if (partitions.empty())
    partitions = fit_kmeans_range(x_, k_values, kStartCount, random_);
  return partitions;
}

std::vector<RowLabels> FamilyFitter::fit_ward(const Indices& k_values) const {
  const Dendrogram tree = build_tree(ComputedDistances(x_, {}), {Linkage::kWardD2});
  return fit_each_k(k_values.size(), [&](std::size_t index) {
    const std::size_t k = k_values[index];
    return k <= distinct_count_ ? cut_tree(tree, k) : RowLabels();
  });
}

// k-means cuts across clusters that are long in a shared direction, so EM also starts
// from k-means of the whitened data.
std::vector<RowLabels> FamilyFitter::fit_mixtures(const char* model_name,
                                                  const Indices& k_values) {
  Components components = compute_components(x_, kMaxMixtureDimension);
  const MatrixView scores = components.scores.get_view();
  const mixture::Data data(scores, mixture::summarise_columns(scores));
  const auto model = mixture::Model::parse_name(scores.col_count > 1 ? model_name
                                                : *model_name == 'E' ? "E"
                                                                     : "V");
  const std::vector<RowLabels> starts = fit_kmeans(k_values);
  std::vector<RowLabels>& whitened_starts = whitened_partitions_[k_values];
  if (whitened_starts.empty()) {
    whitened_starts = fit_kmeans_range(whiten_scores(std::move(components)).get_view(),
                                       k_values, kStartCount / 2, random_);
  }
  return fit_each_k(k_values.size(), [&](std::size_t index) {
    return run_em(data, model, k_values[index],
                  {&starts[index], &whitened_starts[index]});
  });
}

std::vector<RowLabels> FamilyFitter::fit_spectral(const Indices& k_values) {
  const spectral::Embedding embedding =
      spectral::compute_embedding(get_neighbours(), k_values.back());
  return fit_each_k(k_values.size(), [&](std::size_t index) {
    const std::size_t k = k_values[index];
    SeededRandom stream = random_.derive_stream(k);
    return to_row_labels(spectral::cluster_embedding(
        embedding, spectral::draw_starts(stream, x_.row_count, k, kStartCount / 2),
        [this] { return std::make_unique<ComputedDistances>(x_, Metric()); }));
  });
}

std::vector<RowLabels> FamilyFitter::fit_leiden(const Indices& k_values) {
  const graph::Graph& graph = get_graph();
  const std::size_t component_count = graph::find_components(graph).group_count;
  return fit_each_k(k_values.size(), [&](std::size_t index) {
    SeededRandom stream = random_;
    const leiden::Communities communities = leiden::find_k_communities(
        graph, std::max(k_values[index], component_count), 1, leiden::draw_seed(stream));
    return to_row_labels(get_neighbours().nodes.label_rows(communities.labels));
  });
}

std::vector<RowLabels> FamilyFitter::sweep_resolutions() {
  const std::vector<double> resolutions = {0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1, 1.5};
  SeededRandom stream = random_;
  std::vector<RowLabels> partitions;
  for (const leiden::Communities& communities : leiden::sweep_resolutions(
           get_graph(), resolutions, 1, leiden::draw_seed(stream))) {
    partitions.push_back(
        to_row_labels(get_neighbours().nodes.label_rows(communities.labels)));
  }
  return partitions;
}

}  // namespace steady::selection
