# Validates and cuts trees from any package. The core assumes a valid tree.

# The tree, with an integer `merge` and a double `height`.
check_tree <- function(tree, arg = "tree") {
  check_supplied(tree, arg)
  if (inherits(tree, "twins")) {
    check_installed("cluster", "to read its trees")
    tree <- stats::as.hclust(tree)
  }
  if (!inherits(tree, "hclust") || !is.list(tree)) {
    abort("type", c(
      "{.arg {arg}} must be an {.cls hclust}, not of class {.cls {class(tree)}}.",
      i = "Create one with {.fn fit_hclust} or {.fn as.hclust}."
    ))
  }
  problem <- find_tree_error(tree[["merge"]], tree[["height"]], tree[["labels"]])
  if (!is.null(problem)) {
    abort("type", c(
      "{.arg {arg}} is not a valid {.cls hclust}: {problem}.",
      i = "Rebuild it with {.fn fit_hclust}."
    ))
  }
  storage.mode(tree$merge) <- "integer"
  tree$height <- as.double(tree$height)
  tree
}

is_merge_matrix <- function(merge) {
  is.matrix(merge) && ncol(merge) == 2 && nrow(merge) > 0 &&
    is_integer_in_range(merge, -nrow(merge) - 1, nrow(merge) - 1)
}

is_height_vector <- function(height, merge_count) {
  is.numeric(height) && length(height) == merge_count && all(is.finite(height))
}

find_tree_error <- function(merge, height, labels) {
  n <- NROW(merge) + 1
  if (!is_merge_matrix(merge)) {
    "`merge` is not a two-column matrix of rows and earlier merges"
  } else if (any(merge == 0 | merge >= seq_len(n - 1)) || anyDuplicated(c(merge))) {
    "`merge` does not join each row and each earlier merge exactly once"
  } else if (!is_height_vector(height, n - 1)) {
    "`height` is not one finite number for each merge"
  } else if (!length(labels) %in% c(0, n)) {
    "`labels` is not one name for each row"
  }
}

get_tree_labels <- function(tree) {
  if (length(tree[["labels"]]) > 0) as.character(tree[["labels"]])
}

cut_tree_labels <- function(fit, k, h, arg) {
  tree <- check_tree(fit, arg)
  if (is.null(k) == is.null(h)) {
    abort("argument", c(
      "{.arg {arg}} is a tree, and needs exactly one of {.arg k} and {.arg h} to cut it.",
      i = "{.code cluster_labels(tree, k = 3)} gives the labels of three clusters."
    ))
  }
  n <- length(tree$height) + 1L
  k <- if (is.null(k)) n - count_merges_below(tree$height, h) else check_count(k, max = n)
  stats::setNames(cpp_cut_tree(tree, k), get_tree_labels(tree))
}

# Rounding can leave tied heights out of order, which matters only at `h`.
count_merges_below <- function(height, h) {
  is_above <- height > check_number(h, finite = FALSE)
  if (is.unsorted(is_above)) {
    abort("argument", c(
      "The tree cannot be cut at {.arg h} = {h}: a merge below it follows one above it.",
      i = "Median and centroid linkage can have such inversions. Use {.arg k} instead."
    ))
  }
  sum(!is_above)
}
