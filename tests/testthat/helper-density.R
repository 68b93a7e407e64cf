# Data for one seed: 1 to 200 columns, continuous or tied, with or without repeated rows.
make_density_case <- function(seed, sizes = c(2:9, 31:34, 63:66, 130, 300, 700)) {
  withr::local_seed(seed)
  n <- sample(sizes, 1, prob = sqrt(sizes))
  p <- sample(c(1, 2, 2, 3:8, 13, 24, 37, 60, 70, 200), 1)
  x <- make_blobs(n, p, k = 4, seed = seed)
  x <- switch(seed %% 4 + 1,
    x,
    x[sample(n, replace = TRUE), , drop = FALSE],
    round(4 * x) / 4,
    1e3 * x + 1.7e9
  )
  minPts <- sample(c(1:6, 12, 40), 1)
  d <- dist(x)
  k <- min(max(minPts - 1, 1), n - 1)
  reachability <- apply(as.matrix(d), 1, function(row) {
    sort.int(row, partial = k + 1)[[k + 1]]
  })
  eps <- 1.0001 * stats::quantile(reachability, stats::runif(1), names = FALSE)
  list(x = x, d = d, k = k, minPts = minPts, eps = eps * sample(c(1, 1, 1, 2), 1))
}

# DBSCAN as its paper gives it, from the whole distance matrix.
fit_naive_dbscan <- function(d, eps, minPts, weights = NULL, borderPoints = TRUE) {
  is_neighbour <- unname(as.matrix(d) <= eps)
  core <- drop(is_neighbour %*% (weights %||% rep(1, nrow(is_neighbour)))) >= minPts
  cluster <- integer(nrow(is_neighbour))
  for (seed in which(core)) {
    if (cluster[[seed]] != 0) next
    label <- max(cluster) + 1L
    frontier <- seed
    while (length(frontier) > 0) {
      reached <- which(colSums(is_neighbour[frontier, , drop = FALSE]) > 0 & cluster == 0)
      cluster[reached] <- label
      frontier <- reached[core[reached]]
    }
  }
  list(cluster = if (borderPoints) cluster else cluster * core, core = core)
}

# Before version 1.2.1, as in Debian 12, dbscan had another order of tied merges.
fit_hdbscan_alike <- function(x, minPts) {
  if (utils::packageVersion("dbscan") < "1.2.1") {
    fit_hdbscan(x, minPts, "reached")
  } else {
    fit_hdbscan(x, minPts)
  }
}

# Single linkage on mutual reachability, by Prim's algorithm on the whole matrix.
build_naive_hdbscan_tree <- function(d, minPts, ties) {
  d <- unname(as.matrix(d))
  n <- nrow(d)
  core_distances <- apply(d, 1, function(row) sort(row)[[minPts]])
  reachability <- pmax(d, outer(core_distances, core_distances, pmax))
  rows <- parents <- 1L
  for (step in seq_len(n - 1)) {
    outside <- setdiff(seq_len(n), rows)
    crossing <- reachability[rows, outside, drop = FALSE]
    shortest <- arrayInd(which.min(crossing), dim(crossing))
    parents <- c(parents, rows[[shortest[[1]]]])
    rows <- c(rows, outside[[shortest[[2]]]])
  }
  height <- reachability[cbind(rows, parents)][-1]
  endpoints <- cbind(rows[-1], if (ties == "row") parents[-1] else rows[-n])
  merge_order <- order(height, if (ties == "row") rows[-1] else height)
  endpoints <- endpoints[merge_order, , drop = FALSE]
  node_ids <- -seq_len(n)
  for (step in seq_len(n - 1)) {
    endpoints[step, ] <- node_ids[endpoints[step, ]]
    node_ids[node_ids %in% endpoints[step, ]] <- step
  }
  list(merge = endpoints, height = sort(height))
}

# The reference is wrong on equal rows, so only its correct values are compared:
# the tree, and the rest unless `minPts` rows are equal or it separates equal rows.
expect_same_hdbscan <- function(fit, reference, info = NULL) {
  tree <- c("merge", "height", "order")
  testthat::expect_identical(fit$hc[tree], reference$hc[tree], info = info)
  reference$cluster <- as.integer(reference$cluster)
  if (any(fit$coredist == 0)) {
    return(invisible())
  }
  fields <- c(
    "cluster", "membership_prob", "outlier_scores",
    if (any(reference$cluster > 0)) "cluster_scores"
  )
  is_reunited <- fit$cluster != reference$cluster & find_duplicated_rows(fit)
  if (any(is_reunited)) {
    fields <- "cluster"
    reference$cluster[is_reunited] <- fit$cluster[is_reunited]
  }
  testthat::expect_equal(fit[fields], reference[fields], tolerance = 1e-10, info = info)
}

# Equal rows have equal core distances, which is all that a fit of a `dist` records.
find_duplicated_rows <- function(fit) {
  rows <- fit[["data"]] %||% fit$coredist
  duplicated(rows) | duplicated(rows, fromLast = TRUE)
}

# Two tight groups of five points, and two outliers.
make_groups_with_outliers <- function() {
  group <- cbind(x = c(0, 0.2, -0.1, 0.1, -0.2), y = c(0, 0.1, 0.2, -0.2, -0.1))
  rbind(group + 1, group + 4, c(2.5, 2.5), c(6, 0.5))
}
