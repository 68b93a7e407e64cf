#include "hclust/adapter.h"

#include <vector>

#include "adapter/sample_distances.h"
#include "hclust/build_tree.h"

namespace steady::resample {

namespace {

// One tree per sample, cut at every k.
class TreeMethod final : public Method {
 public:
  TreeMethod(const MethodSetup& setup, const TreeOptions& options)
      : k_values_(setup.k_values),
        options_(options),
        distances_(setup.population, setup.reuse_count) {}

  FitTask plan_fit(Sample& sample, Random&) const override {
    return [this, &sample] {
      const Dendrogram tree = build_tree(*distances_.make_distances(sample), options_);
      // A cut that splits equal rows depends only on their order, and would appear
      // stable.
      std::size_t distinct = tree.get_leaf_count();
      for (const Merge& merge : tree.merges) distinct -= merge.height == 0 ? 1 : 0;
      std::vector<Clustering> clusterings(k_values_.size(), make_too_few_rows_failure());
      for (std::size_t i = 0; i < k_values_.size() && k_values_[i] <= distinct; ++i) {
        clusterings[i] = {cut_tree(tree, k_values_[i]), {}};
      }
      return clusterings;
    };
  }

 private:
  Indices k_values_;
  TreeOptions options_;
  SampleDistances distances_;
};

}  // namespace

std::unique_ptr<Method> make_hclust_adapter(const MethodSetup& setup,
                                            const TreeOptions& options) {
  return std::make_unique<TreeMethod>(setup, options);
}

}  // namespace steady::resample
