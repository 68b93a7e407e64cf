#' How well a tree keeps the distances
#'
#' Gives the correlation, over all pairs of rows, between their distance and the height at
#' which the tree joins them: `cor(d, cophenetic(tree))`. It stores neither set of
#' distances.
#'
#' @param tree An `hclust`, from [fit_hclust()] or elsewhere. Its labels are matched to
#'   the rows of `x` if both have names.
#' @param metric A string: any `method` of [pairwise_distances()]. By default the tree's.
#' @inheritParams silhouette_widths
#'
#' @return A number, or `NA` if the distances or the heights are all equal.
#' @references Sokal, R. R. and Rohlf, F. J. (1962). The comparison of dendrograms by
#'   objective methods. *Taxon*, 11, 33-40.
#' @examples
#' x <- scale(USArrests)
#' cophenetic_correlation(fit_hclust(x, "average"), x)
#' cophenetic_correlation(fit_hclust(x, "single"), x)
#' @export
cophenetic_correlation <- function(tree, x, metric = NULL, p = NULL, ...) {
  check_dots_empty(...)
  tree <- check_tree(tree)
  points <- get_evaluation_points(tree, x, metric, p, "tree", min_rows = 2)
  leaves <- get_leaf_rows(tree)
  leaf_indices <- match_rows(leaves, points$input, c("tree", "x"))
  rows <- which(!is.na(leaf_indices))
  if (length(rows) != leaves$n || anyDuplicated(leaf_indices[rows])) {
    abort("size", c(
      "{.arg x} must have each row that {.arg tree} was built from, once.",
      i = "Build the tree from {.arg x}."
    ))
  }
  is_leaf <- tree$merge < 0
  tree$merge[is_leaf] <- -order(leaf_indices[rows])[-tree$merge[is_leaf]]
  cpp_compute_cophenetic_correlation(points, rows, tree)
}
