#include "tree/spanning_tree.h"

#include <algorithm>

#include "support/equal_rows.h"
#include "tree/boruvka.h"

namespace steady {

namespace {

std::vector<Edge> to_point_edges(const BlockLayout& layout,
                                 const std::vector<PositionEdge>& edges) {
  std::vector<Edge> result;
  result.reserve(edges.size());
  for (const PositionEdge& edge : edges) result.push_back(to_point_edge(layout, edge));
  return result;
}

std::vector<Edge> link_distinct_rows(MatrixView x) {
  const auto search = make_kd_search(x);
  return to_point_edges(search->get_layout(), find_first_spanning_tree(*search));
}

void sort_with_ties_by_index(std::vector<Edge>& edges) {
  sort_by_length(edges);
  for (auto first = edges.begin(), last = first; first != edges.end(); first = last) {
    while (last != edges.end() && last->length == first->length) ++last;
    if (last - first > 1) std::sort(first, last, is_ordered_before);
  }
}

}  // namespace

std::vector<Edge> build_minimum_spanning_tree(MatrixView x) {
  // Duplicate rows would all tie, so they are attached afterwards.
  const Indices first_equal = find_first_equal_rows(x);
  const Indices distinct = list_distinct_rows(first_equal);
  std::vector<Edge> edges;
  if (distinct.size() == x.row_count) {
    edges = link_distinct_rows(x);
  } else {
    edges = link_distinct_rows(select_rows(x, distinct).get_view());
    for (Edge& edge : edges) edge = {distinct[edge.from], distinct[edge.to], edge.length};
    for (std::size_t row = 0; row < x.row_count; ++row) {
      if (first_equal[row] != row) edges.push_back({first_equal[row], row, 0});
    }
  }
  sort_with_ties_by_index(edges);
  return edges;
}

std::vector<Edge> find_all_spanning_edges(const NeighbourSearch& search,
                                          const std::vector<double>& floors) {
  return to_point_edges(search.get_layout(),
                        find_all_spanning_position_edges(search, floors));
}

}  // namespace steady
