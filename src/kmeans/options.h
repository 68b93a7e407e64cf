#pragma once

#include <cstddef>

namespace steady::kmeans {

enum class Algorithm { kHartiganWong, kLloyd, kMacQueen };
enum class Init { kRandom, kPlusPlus };

struct KmeansOptions {
  Algorithm algorithm = Algorithm::kHartiganWong;
  Init init = Init::kRandom;
  std::size_t max_iterations = 100;
  std::size_t start_count = 25;
};

}  // namespace steady::kmeans
