# The linear assignment problem, by shortest augmenting paths (Jonker and Volgenant 1987).

# For each row of `gains`, its column in the one-to-one matching of greatest total gain.
# With more rows than columns, the rows left over get NA.
solve_assignment <- function(gains) {
  if (nrow(gains) > ncol(gains)) {
    return(match(seq_len(nrow(gains)), solve_assignment(t(gains))))
  }
  costs <- max(gains) - gains
  row_potentials <- double(nrow(costs))
  column_potentials <- double(ncol(costs))
  column_rows <- integer(ncol(costs))
  for (start in seq_len(nrow(costs))) {
    path <- find_augmenting_path(
      costs, row_potentials, column_potentials, column_rows, start
    )
    slack <- path$distances[[path$end]] - path$distances[path$visited]
    visited_rows <- column_rows[path$visited]
    row_potentials[visited_rows] <- row_potentials[visited_rows] + slack
    row_potentials[[start]] <- path$distances[[path$end]]
    column_potentials[path$visited] <- column_potentials[path$visited] - slack
    column <- path$end
    while (column > 0) {
      previous <- path$previous[[column]]
      column_rows[[column]] <- if (previous == 0) start else column_rows[[previous]]
      column <- previous
    }
  }
  match(seq_len(nrow(costs)), column_rows)
}

# Dijkstra's search over reduced costs, from row `start` to the unmatched column `end`.
find_augmenting_path <- function(costs, row_potentials, column_potentials, column_rows,
                                 start) {
  distances <- costs[start, ] - column_potentials
  previous <- integer(ncol(costs))
  visited <- logical(ncol(costs))
  repeat {
    column <- which.min(replace(distances, visited, Inf))
    row <- column_rows[[column]]
    if (row == 0) {
      return(
        list(end = column, distances = distances, previous = previous, visited = visited)
      )
    }
    visited[[column]] <- TRUE
    through <- distances[[column]] +
      costs[row, ] - row_potentials[[row]] - column_potentials
    is_shorter <- !visited & through < distances
    distances[is_shorter] <- through[is_shorter]
    previous[is_shorter] <- column
  }
}
