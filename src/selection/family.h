// The method families among which fit_auto() selects.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

namespace steady::selection {

// A label from 1 for each row.
using RowLabels = std::vector<int>;

// In order of preference among equal partitions: the simplest method first.
enum class Family {
  kKmeans,
  kWard,
  kEqualMixture,
  kVaryingMixture,
  kSpectral,
  kLeiden,
  kValley,
  kModes
};

constexpr std::array<const char*, 8> kFamilyNames = {
    "kmeans",   "ward",   "gmm_equal", "gmm_varying",
    "spectral", "leiden", "valley",    "modes"};

inline const char* get_family_name(Family family) {
  return kFamilyNames.at(static_cast<std::size_t>(family));
}

// Throws unless `name` is in kFamilyNames.
Family parse_family(const std::string& name);

// Renumbers `labels` from 1 in order of first appearance, and returns the cluster sizes.
// The input labels must not be negative.
std::vector<std::size_t> canonicalise_labels(RowLabels& labels);

}  // namespace steady::selection
