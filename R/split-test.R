#' Test whether a split is more than one Gaussian
#'
#' Tests the null hypothesis that the rows come from a single multivariate Gaussian
#' (SigClust; Liu et al. 2008). The statistic is the cluster index: the share of the sum
#' of squares that remains within two clusters. It is compared with that of k-means on
#' simulated Gaussian data with the estimated covariance, which allows for the split
#' having been chosen from the data. The columns may outnumber the rows.
#'
#' A small p-value rules out one Gaussian. Flat or skewed unimodal data can also give one,
#' and [choose_k()] tests for gaps between groups. Distances are Euclidean.
#'
#' @section More than two clusters:
#' Each split of a tree is tested on the rows below it, from the root down. The p-value of
#' a split of `m` out of `n` rows is multiplied by `(n - 1) / (m - 1)`, and raised to its
#' parent's, which controls the family-wise error rate (Kimes et al. 2017). Clusters that
#' are not a cut of a tree are first joined by Ward's criterion.
#'
#' @section The covariance estimate:
#' Its eigenvalues are soft-thresholded (Huang et al. 2015). The sigclust package takes
#' the noise variance from the median absolute deviation of all values, which correlated
#' features inflate, so that it can reject most data sets that are one Gaussian. Here the
#' threshold follows from the sampling spread of the eigenvalues, and the noise variance
#' preserves the total. The p-values therefore differ from sigclust's. The test is
#' conservative: its measured level and power are in the package's calibration table.
#'
#' @param x A numeric matrix or data frame with observations in rows, or a PCA. With a fit
#'   as `clusters`, it is put on the scale that was clustered.
#' @param clusters `NULL` to test the best split by k-means. Or a fit, a vector of labels,
#'   or a tree. A tree without `k` or `h` is descended until its splits are not
#'   significant. Noise and unlabelled rows are left out.
#' @param reps A whole number: how many Gaussian data sets to simulate for each split.
#' @param alpha A number between 0 and 1: the family-wise level.
#' @param min_size A whole number of at least 3: a split of fewer rows is not tested.
#' @inheritParams silhouette_widths
#' @inheritParams rlang::args_dots_empty
#'
#' @return A list of class `steady_split_test`, for [cluster_labels()] and `autoplot()`:
#' * `p_value`: the adjusted p-value of each split, the root's first.
#' * `splits`: a data frame with a row for each: its `parent` split, the clusters on its
#'   `left` and `right`, its `size`, `cluster_index`, the mean `null_index`, `p_raw`,
#'   `p_value`, and whether it is `significant`.
#' * `cluster`: the groups that the significant splits separate, and their number `k`.
#' * `null_indices`: a matrix of the simulated indices, with a column for each split.
#' @references
#' Liu, Hayes, Nobel and Marron (2008). Statistical significance of clustering for
#' high-dimension, low-sample size data. *Journal of the American Statistical Association*
#' 103, 1281-1293.
#'
#' Huang, Liu, Yuan and Marron (2015). Statistical significance of clustering using soft
#' thresholding. *Journal of Computational and Graphical Statistics* 24, 975-993.
#'
#' Kimes, Liu, Hayes and Marron (2017). Statistical significance for hierarchical
#' clustering. *Biometrics* 73, 811-821.
#' @family significance tests
#' @examples
#' set.seed(1)
#' test_split(scale(faithful), reps = 200)
#' test_split(iris[1:4], fit_hclust(iris[1:4], "ward.D2"), k = 4, reps = 200)
#' @export
test_split <- function(x, clusters = NULL, reps = 1000, alpha = 0.05, min_size = 6,
                       k = NULL, h = NULL, noise = NULL, ...) {
  check_dots_empty(...)
  reps <- check_count(reps)
  alpha <- check_number(alpha, above = 0, max = 1)
  min_size <- check_count(min_size, min = 3)
  problem <- prepare_split_problem(x, clusters, k, h, noise, min_size)
  tests <- descend_splits(problem, reps, alpha, min_size)

  get_field <- function(name, type) vapply(tests, `[[`, type, name)
  null_indices <- matrix(get_field("null_indices", numeric(reps)), reps)
  splits <- data.frame(
    split = seq_along(tests), parent = get_field("parent", 0L),
    left = get_field("left", ""), right = get_field("right", ""),
    size = get_field("size", 0L), cluster_index = get_field("index", 0),
    null_index = colMeans(null_indices), p_raw = get_field("p_raw", 0),
    p_value = get_field("p_value", 0)
  )
  splits$significant <- !is.na(splits$p_value) & splits$p_value <= alpha
  labels <- label_split_groups(tests[splits$significant], problem$leaves)
  new_result(list(
    p_value = splits$p_value, splits = splits, k = max(labels, na.rm = TRUE),
    cluster = stats::setNames(labels, problem$input$row_names),
    null_indices = null_indices, reps = reps, alpha = alpha, input = problem$input
  ), "steady_split_test")
}

# Tests the merges of `problem$merge` breadth first. Below a split that is not significant
# it continues only if `problem$leaf_names` is set, that is, among given clusters.
descend_splits <- function(problem, reps, alpha, min_size) {
  row_count <- sum(!is.na(problem$leaves))
  queue <- list(list(step = nrow(problem$merge), parent = NA_integer_, bound = 0))
  tests <- list()
  while (length(tests) < length(queue)) {
    node <- queue[[length(tests) + 1]]
    children <- problem$merge[node$step, ]
    test <- test_merge(problem, children, reps, min_size)
    test$parent <- node$parent
    test$p_value <- min(
      max(test$p_raw * (row_count - 1) / (test$size - 1), node$bound), 1
    )
    tests <- c(tests, list(test))
    if (!is.null(problem$leaf_names) || isTRUE(test$p_value <= alpha)) {
      queue <- c(queue, lapply(children[children > 0], function(step) {
        list(step = step, parent = length(tests), bound = test$p_value)
      }))
    }
  }
  tests
}

# `children` is a row of `problem$merge`.
test_merge <- function(problem, children, reps, min_size) {
  sides <- lapply(children, list_merge_leaves, merge = problem$merge)
  rows <- which(problem$leaves %in% unlist(sides))
  is_first <- problem$leaves[rows] %in% sides[[1]]
  x <- problem$values[rows, , drop = FALSE]
  test <- list(index = NA_real_, null_indices = rep(NA_real_, reps), p_value = NA_real_)
  if (length(rows) >= min_size && has_distinct_rows(x)) {
    test <- run_split_test(x, is_first, reps)
  }
  describe_side <- function(leaves) {
    if (is.null(problem$leaf_names)) {
      return(format_count(length(leaves), "row"))
    }
    toString(problem$leaf_names[sort(leaves)])
  }
  c(test[c("index", "null_indices")], list(
    p_raw = test$p_value, size = length(rows), right_rows = rows[!is_first],
    left = describe_side(sides[[1]]), right = describe_side(sides[[2]])
  ))
}

has_distinct_rows <- function(x) any(x != rep(x[1, ], each = nrow(x)))

# The leaves below `node`, an entry of an hclust's `merge`.
list_merge_leaves <- function(node, merge) {
  leaves <- integer()
  while (length(node) > 0) {
    leaves <- c(leaves, -node[node < 0])
    node <- as.vector(merge[node[node > 0], ])
  }
  leaves
}

# `tests` are the significant splits, parents first.
label_split_groups <- function(tests, leaves) {
  labels <- ifelse(is.na(leaves), NA, 0L)
  for (index in seq_along(tests)) labels[tests[[index]]$right_rows] <- index
  match(labels, unique(labels[!is.na(labels)]))
}
