#pragma once

#include <cstddef>
#include <memory>

#include "adapter/method.h"
#include "graph/shared_neighbours.h"
#include "leiden/leiden.h"

namespace steady::resample {

struct LeidenMethodOptions {
  std::size_t neighbour_count = 20;
  graph::EdgeRule edge_rule = graph::EdgeRule::kAuto;
  leiden::LeidenOptions search;  // its resolution applies where k is 0
};

std::unique_ptr<Method> make_leiden_adapter(const MethodSetup& setup,
                                            const LeidenMethodOptions& options);

}  // namespace steady::resample
