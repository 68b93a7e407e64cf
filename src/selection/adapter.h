#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "adapter/method.h"
#include "selection/family.h"

namespace steady::resample {

struct FamilyOptions {
  selection::Family family = selection::Family::kKmeans;
  // Whether rare groups are set aside first, as they were in the fit.
  bool isolates_rare_groups = false;
};

// Refits the method family that fit_auto() selected.
std::unique_ptr<Method> make_family_adapter(const MethodSetup& setup,
                                            const FamilyOptions& options);

// One partition for each of `k_values`, or an empty one where the fit failed.
std::vector<selection::RowLabels> refit_family(MatrixView x, const Indices& k_values,
                                               const FamilyOptions& options,
                                               std::uint64_t seed);

}  // namespace steady::resample
