#include "selection/adapter.h"

#include <algorithm>
#include <utility>

#include "selection/family_fitter.h"
#include "selection/rare_groups.h"

namespace steady::resample {

namespace {

class FamilyMethod final : public Method {
 public:
  FamilyMethod(const MethodSetup& setup, const FamilyOptions& options)
      : k_values_(setup.k_values), options_(options) {}

  FitTask plan_fit(Sample& sample, Random& random) const override {
    return [this, &sample, seed = mixture::draw_seed(random)] {
      std::vector<Clustering> clusterings;
      for (selection::RowLabels& labels :
           refit_family(sample.get_values(), k_values_, options_, seed)) {
        clusterings.push_back(
            labels.empty() ? make_failure("The selected method has no fit at this k.")
                           : Clustering{std::move(labels), {}});
      }
      return clusterings;
    };
  }

 private:
  Indices k_values_;
  FamilyOptions options_;
};

}  // namespace

std::vector<selection::RowLabels> refit_family(MatrixView x, const Indices& k_values,
                                               const FamilyOptions& options,
                                               std::uint64_t seed) {
  const selection::RareGroups rare = selection::find_rare_groups(
      x, options.isolates_rare_groups ? k_values.front() - 1 : 0);
  const Matrix values = select_rows(x, rare.other_rows);
  selection::FamilyFitter fitter(values.get_view(), selection::SeededRandom(seed));
  std::vector<selection::RowLabels> partitions;
  for (const std::size_t total_k : k_values) {
    const std::size_t k = total_k - rare.members.size();
    selection::RowLabels labels(rare.other_rows.size(), 1);
    if (k > fitter.get_distinct_count()) {
      labels.clear();
    } else if (k > 1) {
      labels = std::move(fitter.fit_family(options.family, {k}).front());
    }
    selection::RowLabels& partition = partitions.emplace_back();
    if (labels.empty()) continue;
    partition.resize(x.row_count);
    const Indices rows = rare.list_rows(rare.other_rows.size());
    labels = rare.append_labels(std::move(labels));
    for (std::size_t i = 0; i < rows.size(); ++i) partition[rows[i]] = labels[i];
  }
  return partitions;
}

std::unique_ptr<Method> make_family_adapter(const MethodSetup& setup,
                                            const FamilyOptions& options) {
  return std::make_unique<FamilyMethod>(setup, options);
}

}  // namespace steady::resample
