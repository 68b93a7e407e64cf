# A two-dimensional UMAP of the rows of the double matrix `values`, by uwot, from this
# package's neighbours. Copies of a row get the same coordinates. It draws from R's
# generator, and uses one thread, since uwot's result depends on its thread count.
compute_umap <- function(values, neighbour_count = 15, min_distance = 0.3) {
  check_installed("uwot", "to draw a UMAP")
  lists <- find_neighbours(new_points(values), neighbour_count - 1L)
  distinct_rows <- unique(lists$first_copies)
  node_count <- length(distinct_rows)
  if (node_count < 4) {
    abort("size", "A UMAP needs 4 distinct rows, and the data has {node_count}.")
  }
  # The leading components start the layout, which keeps the arrangement of the clusters.
  scores <- fit_pca(new_points(values[distinct_rows, , drop = FALSE]), rank. = 2)$x
  start <- cbind(scores, 0)[, 1:2] * (10 / max(abs(scores)))
  start <- start + stats::rnorm(length(start), sd = 1e-4)
  layout <- uwot::umap(
    NULL,
    nn_method = list(
      idx = cbind(seq_len(node_count), t(lists$indices)),
      dist = cbind(0, t(lists$distances))
    ),
    init = unname(start), min_dist = min_distance, n_threads = 1, n_sgd_threads = 0,
    verbose = FALSE
  )
  coordinates <- layout[match(lists$first_copies, distinct_rows), , drop = FALSE]
  dimnames(coordinates) <- list(rownames(values), c("UMAP 1", "UMAP 2"))
  coordinates
}
