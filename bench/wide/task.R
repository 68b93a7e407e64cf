# How a row of the wide table is declared, and what the declarations share.

wide_tasks <- list()

# `rows` is the task's usual size. `given` makes, untimed, whatever both sides take beside
# the data; by default that is k. `wide` is FALSE where the reference would take many
# minutes or gigabytes on 2,000 columns. Without a `peer`, the row shows milliseconds.
wide_task <- function(name, rows, peer, ours, agree, given = function(x, k) k,
                      dist = FALSE, wide = TRUE) {
  wide_tasks[[name]] <<- as.list(environment())
}

as_dist <- function(x) if (inherits(x, "dist")) x else dist(x)
get_row_count <- function(x) if (inherits(x, "dist")) attr(x, "Size") else nrow(x)

compare_fields <- function(...) {
  fields <- c(...)
  function(peer, ours) is_all_equal(unclass(peer)[fields], unclass(ours)[fields])
}
have_equal_values <- function(peer, ours) is_all_equal(c(peer), c(ours))

draw_labels <- function(x, k) sample(rep_len(seq_len(k), get_row_count(x)))
choose_radius <- function(x, k) 1.01 * max(median(as.double(knn_distances(x, 4))), 0.1)
get_diagonal_model <- function(x) if (ncol(x) == 1) "E" else "EEI"
fit_reference_kmeans <- function(x, k) kmeans(x, k, 100, 5)

find_nearest_in_base_r <- function(x, centres) {
  rows <- t(x)
  max.col(-apply(centres, 1, function(centre) colSums((rows - centre)^2)), "first")
}
