#include "leiden/adapter.h"

#include <utility>
#include <vector>

#include "adapter/graph_method.h"

namespace steady::resample {

namespace {

class LeidenMethod final : public GraphMethod {
 public:
  LeidenMethod(const MethodSetup& setup, const LeidenMethodOptions& options)
      : GraphMethod(setup, options.neighbour_count), options_(options) {}

  FitTask plan_fit(Sample& sample, Random& random) const override {
    std::vector<leiden::Seed> seeds(get_k_values().size());
    for (leiden::Seed& seed : seeds) seed = leiden::draw_seed(random);
    return
        [this, &sample, seeds = std::move(seeds)] { return fit_sample(sample, seeds); };
  }

 private:
  std::vector<Clustering> fit_sample(Sample& sample,
                                     const std::vector<leiden::Seed>& seeds) const {
    const graph::Neighbours neighbours = find_sample_neighbours(sample);
    const graph::Graph graph = graph::build_jaccard_graph(neighbours, options_.edge_rule);
    return fit_each_k([&](std::size_t i) {
      const std::size_t k = get_k_values()[i];
      const leiden::Communities communities =
          k == 0 ? leiden::find_communities(graph, options_.search, seeds[i])
                 : leiden::find_k_communities(graph, k, options_.search.start_count,
                                              seeds[i]);
      return neighbours.nodes.label_rows(communities.labels);
    });
  }

  LeidenMethodOptions options_;
};

}  // namespace

std::unique_ptr<Method> make_leiden_adapter(const MethodSetup& setup,
                                            const LeidenMethodOptions& options) {
  return std::make_unique<LeidenMethod>(setup, options);
}

}  // namespace steady::resample
