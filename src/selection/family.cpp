#include "selection/family.h"

#include <algorithm>

#include "support/error.h"

namespace steady::selection {

Family parse_family(const std::string& name) {
  const auto* const match = std::find(kFamilyNames.begin(), kFamilyNames.end(), name);
  if (match == kFamilyNames.end()) {
    throw Error("argument", "There is no method family named \"" + name + "\".");
  }
  return static_cast<Family>(match - kFamilyNames.begin());
}

std::vector<std::size_t> canonicalise_labels(RowLabels& labels) {
  std::vector<std::size_t> sizes;
  if (labels.empty()) return sizes;
  RowLabels new_labels(*std::max_element(labels.begin(), labels.end()) + std::size_t{1});
  for (int& label : labels) {
    if (new_labels[label] == 0) {
      sizes.push_back(0);
      new_labels[label] = static_cast<int>(sizes.size());
    }
    label = new_labels[label];
    ++sizes[label - 1];
  }
  return sizes;
}

}  // namespace steady::selection
