#include "graph/approximate_neighbours.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "distance/computed.h"
#include "distance/cross_tiles.h"
#include "distance/nearest_rows.h"
#include "distance/sketch.h"
#include "graph/exact_neighbours.h"
#include "graph/groups.h"
#include "support/parallel.h"

namespace steady::graph {

namespace {

constexpr std::size_t kCalibrationRowCount = 1024;
constexpr std::size_t kTrainingRowsPerCell = 64;
constexpr int kLloydIterationCount = 6;

// A golden-ratio stride, so that no period in the order of the rows biases the sample.
Indices sample_rows(std::size_t row_count, std::size_t sample_size, std::size_t offset) {
  auto stride = static_cast<std::size_t>(0.6180339887 * static_cast<double>(row_count));
  while (std::gcd(stride, row_count) != 1) ++stride;
  Indices rows(std::min(sample_size, row_count));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i] = (offset + i) * stride % row_count;
  }
  return rows;
}

NodeLabels assign_cells(MatrixView x, MatrixView centroids) {
  const std::vector<Neighbour> nearest = find_nearest_rows(centroids, x, kInfinity);
  NodeLabels cells(x.row_count);
  for (std::size_t row = 0; row < x.row_count; ++row) {
    cells[row] = static_cast<NodeIndex>(nearest[row].row);
  }
  return cells;
}

// A coarse quantiser needs only a few Lloyd iterations on a sample.
Matrix train_centroids(MatrixView x, std::size_t cell_count) {
  const Matrix sample =
      select_rows(x, sample_rows(x.row_count, cell_count * kTrainingRowsPerCell, 0));
  Matrix centroids = select_rows(sample.get_view(), make_index_sequence(cell_count));
  for (int iteration = 0; iteration < kLloydIterationCount; ++iteration) {
    const LabelGroups cells(assign_cells(sample.get_view(), centroids.get_view()),
                            cell_count);
    for (std::size_t col = 0; col < x.col_count; ++col) {
      for (std::size_t cell = 0; cell < cell_count; ++cell) {
        const auto members = cells.get_members(cell);
        if (members.size() == 0) continue;
        double sum = 0;
        for (const NodeIndex row : members) sum += sample.get_view()(row, col);
        centroids(cell, col) = sum / static_cast<double>(members.size());
      }
    }
  }
  return centroids;
}

// The rows in the order of their cells, each cell padded to whole blocks.
struct CellLayout {
  CellLayout(const NodeLabels& row_cells, std::size_t cell_count) {
    const LabelGroups cells(row_cells, cell_count);
    for (std::size_t cell = 0; cell < cell_count; ++cell) {
      const auto members = cells.get_members(cell);
      const std::size_t first_block = block_masks.size();
      for (std::size_t first = 0; first < members.size(); first += kMaxBlock) {
        block_masks.push_back(make_low_bits_mask(members.size() - first));
      }
      cell_blocks.push_back({first_block, block_masks.size()});
      if (members.size() == 0) continue;
      order.insert(order.end(), members.begin(), members.end());
      order.resize(block_masks.size() * kMaxBlock, *members.begin());
    }
  }

  Indices order;
  std::vector<BitMask> block_masks;
  std::vector<Range> cell_blocks;
};

Sketch make_sketch(MatrixView x, const Panels& points) {
  std::vector<double> minima(x.col_count);
  std::vector<double> maxima(x.col_count);
  for (std::size_t col = 0; col < x.col_count; ++col) {
    const auto extremes =
        std::minmax_element(x.get_column(col), x.get_column(col) + x.row_count);
    minima[col] = *extremes.first;
    maxima[col] = *extremes.second;
  }
  return {points, minima.data(), maxima.data()};
}

class InvertedFile {
 public:
  explicit InvertedFile(MatrixView x)
      : x_(x),
        cell_count_(
            static_cast<std::size_t>(2 * std::sqrt(static_cast<double>(x.row_count)))),
        centroids_(train_centroids(x, cell_count_)),
        centroid_distances_(centroids_.get_view(), {MetricKind::kSquaredEuclidean}),
        row_cells_(assign_cells(x, centroids_.get_view())),
        layout_(row_cells_, cell_count_),
        points_(x, layout_.order),
        sketch_(make_sketch(x, points_)) {}

  // The fewest probes with which the sample reaches kTargetRecall.
  std::size_t calibrate_probe_count(std::size_t neighbour_count) const {
    // The sample starts after the training rows, which lie closer to the centroids.
    const Indices rows = sample_rows(x_.row_count, kCalibrationRowCount,
                                     cell_count_ * kTrainingRowsPerCell);
    const NeighbourTable exact =
        find_query_neighbours(x_, select_rows(x_, rows).get_view(), neighbour_count + 1);
    const std::vector<double> distances = measure_centroids(rows);
    Indices ranks;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double* const to_cells = &distances[i * cell_count_];
      for (std::size_t slot = 1; slot <= neighbour_count; ++slot) {
        const double limit = to_cells[row_cells_[exact.get_indices(i)[slot]]];
        ranks.push_back(std::count_if(to_cells, to_cells + cell_count_,
                                      [limit](double value) { return value <= limit; }));
      }
    }
    std::sort(ranks.begin(), ranks.end());
    return ranks[static_cast<std::size_t>(kTargetRecall *
                                          static_cast<double>(ranks.size()))];
  }

  NeighbourTable search(std::size_t neighbour_count, std::size_t probe_count) const {
    NeighbourTable table(x_.row_count, neighbour_count);
    Progress progress("Nearest neighbours", cell_count_);
    parallel_for(cell_count_, [&](std::size_t cell, std::size_t) {
      search_cell(cell, probe_count, table);
      progress.advance();
    });
    table.convert_distances([](double key) { return std::sqrt(key); });
    return table;
  }

 private:
  struct QueryBlock {
    Query query;
    Sketch::SketchRows sketch;
    std::vector<BitMask> probing_rows;  // by cell
  };

  const std::size_t* get_block_points(std::size_t block) const {
    return &layout_.order[block * kMaxBlock];
  }

  // Row-major squared distances from `rows` of the data to every centroid.
  std::vector<double> measure_centroids(const Indices& rows) const {
    const ComputedDistances queries(x_, {MetricKind::kSquaredEuclidean}, rows);
    std::vector<double> distances(rows.size() * cell_count_);
    for_each_cross_row(queries, centroid_distances_,
                       [&](std::size_t row, Range cells, const double* values) {
                         std::copy_n(values, cells.size(),
                                     &distances[row * cell_count_ + cells.begin]);
                       });
    return distances;
  }

  QueryBlock make_query_block(std::size_t block, std::size_t probe_count) const {
    QueryBlock result{Query(block, layout_.block_masks[block], kInfinity),
                      sketch_.make_rows(points_.get_panels_from(block * kMaxBlock)),
                      std::vector<BitMask>(cell_count_)};
    const std::size_t* const points = get_block_points(block);
    const std::vector<double> distances =
        measure_centroids({points, points + count_bits(result.query.rows)});
    std::vector<double> selection(cell_count_);
    for (const std::size_t row : SetBitRange{result.query.rows}) {
      const double* const to_cells = &distances[row * cell_count_];
      std::copy_n(to_cells, cell_count_, selection.data());
      double* const limit = &selection[probe_count - 1];
      std::nth_element(selection.data(), limit, selection.data() + cell_count_);
      for (std::size_t cell = 0; cell < cell_count_; ++cell) {
        result.probing_rows[cell] |= BitMask{to_cells[cell] <= *limit} << row;
      }
    }
    return result;
  }

  void scan_cell(std::size_t cell, BitMask rows, QueryBlock& source,
                 NeighbourTable& table) const {
    if (rows == 0) return;
    Query& query = source.query;
    const simd::Balls balls{points_.get_panels_from(query.block * kMaxBlock),
                            x_.col_count, query.radii.data(), rows};
    Matches matches;
    const Range blocks = layout_.cell_blocks[cell];
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
      simd::match_filtered(balls, sketch_.pair_with_block(source.sketch, block),
                           points_.get_panels_from(block * kMaxBlock),
                           layout_.block_masks[block], matches);
      insert_matches(matches, get_block_points(query.block), get_block_points(block),
                     true, query, table);
    }
  }

  // The blocks of one cell probe each other cell together, while it is in the cache.
  void search_cell(std::size_t own_cell, std::size_t probe_count,
                   NeighbourTable& table) const {
    std::vector<QueryBlock> sources;
    const Range blocks = layout_.cell_blocks[own_cell];
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
      check_interrupt();
      sources.push_back(make_query_block(block, probe_count));
    }
    // The most probed cells are the nearest, and shrink the radii soonest.
    Indices probe_totals(cell_count_);
    for (const QueryBlock& source : sources) {
      for (std::size_t cell = 0; cell < cell_count_; ++cell) {
        probe_totals[cell] += count_bits(source.probing_rows[cell]);
      }
    }
    Indices cells = make_index_sequence(cell_count_);
    std::stable_sort(cells.begin(), cells.end(), [&](std::size_t a, std::size_t b) {
      return probe_totals[a] > probe_totals[b];
    });
    for (const std::size_t cell : cells) {
      if (probe_totals[cell] == 0) break;
      check_interrupt();
      for (QueryBlock& source : sources) {
        scan_cell(cell, source.probing_rows[cell], source, table);
      }
    }
    for (QueryBlock& source : sources) complete_short_lists(source, table);
  }

  // A row whose probed cells hold too few candidates probes all the others.
  void complete_short_lists(QueryBlock& source, NeighbourTable& table) const {
    BitMask short_rows = 0;
    for (const std::size_t row : SetBitRange{source.query.rows}) {
      if (source.query.radii[row] == kInfinity) short_rows |= make_bit_mask(row);
    }
    for (std::size_t cell = 0; cell < cell_count_ && short_rows != 0; ++cell) {
      scan_cell(cell, short_rows & ~source.probing_rows[cell], source, table);
    }
  }

  MatrixView x_;
  std::size_t cell_count_;
  Matrix centroids_;
  ComputedDistances centroid_distances_;
  NodeLabels row_cells_;
  CellLayout layout_;
  Panels points_;
  Sketch sketch_;
};

}  // namespace

NeighbourTable find_approximate_neighbours(MatrixView x, std::size_t neighbour_count) {
  const InvertedFile index(x);
  return index.search(neighbour_count, index.calibrate_probe_count(neighbour_count));
}

}  // namespace steady::graph
