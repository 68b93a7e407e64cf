#' Agreement between two clusterings
#'
#' Scores how far two partitions of the same rows agree, whatever their clusters are
#' called: by the adjusted Rand index (ARI), and by adjusted and normalised mutual
#' information (AMI, NMI). Equal partitions score 1. ARI and AMI are about 0 for unrelated
#' ones, whereas NMI rises with the number of clusters.
#'
#' The scores are those of `mclust::adjustedRandIndex()` and of aricode's `ARI()`, `AMI()`
#' and `NMI()`, with these differences:
#'
#' * Noise is not a cluster. Rows that are noise on either side are left out, and if that
#'   leaves the side with noise fewer than two clusters, the scores are `NA`.
#' * Rows with a missing label are left out, with a warning.
#' * Rows are matched as [steadyclust-data] describes, and only shared rows are scored.
#' * Where a formula is 0 / 0, equal partitions score 1 and others 0.
#' * `normalizer` applies to AMI as well; aricode's AMI always uses `"max"`.
#'
#' @param a,b Fits, or vectors of labels of any type.
#' @param normalizer A string: what mutual information is divided by. `"max"` or `"min"`
#'   of the two entropies, their geometric mean `"sqrt"`, their arithmetic mean `"sum"`
#'   (scikit-learn's default), or the `"joint"` entropy.
#' @param noise A single label that marks noise in a plain vector, usually 0. A density
#'   fit needs none.
#' @param k A whole number: where to cut `a` or `b` if it is a tree or a consensus.
#' @inheritParams rlang::args_dots_empty
#'
#' @return A list of class `steady_agreement`:
#' * `ari`, `ami`, `nmi`: the scores.
#' * `n`: how many rows were scored; `noise` and `missing`: how many were not.
#' * `table`: the scored rows, with `a` down and `b` across. Past a million cells it is a
#'   data frame of the occupied ones, with columns `a`, `b` and `Freq`.
#' @references
#' Hubert and Arabie (1985). Comparing partitions. *Journal of Classification* 2, 193-218.
#'
#' Vinh, Epps and Bailey (2010). Information theoretic measures for clusterings
#' comparison. *Journal of Machine Learning Research* 11, 2837-2854.
#' @examples
#' cluster_agreement(cut(iris$Petal.Length, 3), iris$Species)
#'
#' cluster_agreement(c(1, 1, 2, 2, 0), c("x", "x", "y", "y", "x"), noise = 0)$ari
#' @export
cluster_agreement <- function(a, b, normalizer = "max", noise = NULL, k = NULL, ...) {
  check_dots_empty(...)
  check_supplied(a, "a")
  check_supplied(b, "b")
  normalizer <- check_choice(normalizer, c("max", "min", "sqrt", "sum", "joint"))
  check_noise_label(noise)
  sides <- get_table_dimnames(substitute(a), substitute(b))
  cut <- c(has_multiple_k(a), has_multiple_k(b))
  if (!any(cut)) cut[] <- TRUE
  a <- as_partition(a, if (cut[[1]]) k, noise = noise, arg = "a")
  b <- as_partition(b, if (cut[[2]]) k, noise = noise, arg = "b")
  unlabelled <- anyNA(a$id) || anyNA(b$id)
  a <- align_partition(a, get_partition_rows(b), "a", "b")
  if (length(b$id) == 0) abort("size", "{.arg a} and {.arg b} have no labels.")

  result <- compute_agreement(a, b, normalizer)
  if (is.table(result$table)) names(dimnames(result$table)) <- sides
  if (unlabelled && result$missing > 0) {
    warn("missing", paste(
      "Left out {format_count(result$missing, 'row')} with a missing label",
      "({format_indices('row', which(is.na(a$id) | is.na(b$id)), a$names)}),",
      "and scored {result$n}."
    ))
  }
  result
}

# The variables' names, as table() takes them, if both were given by name.
get_table_dimnames <- function(a, b) {
  named <- is.name(a) && is.name(b) && !identical(a, b)
  if (named) c(as.character(a), as.character(b)) else c("a", "b")
}

# Of two partitions that are already aligned.
compute_agreement <- function(a, b, normalizer = "max") {
  scores <- cpp_compute_agreement(a$id, b$id, normalizer)
  missing <- if (anyNA(a$id) || anyNA(b$id)) sum(is.na(a$id) | is.na(b$id)) else 0L
  noise <- length(a$id) - scores$n - missing
  # One small, pure cluster among noise would otherwise get a perfect score.
  has_one_cluster <- function(partition, side) {
    noise > 0 && length(unique(scores$cells[, side])) < 2 && 0L %in% partition$id
  }
  if (scores$n == 0 || has_one_cluster(a, 1) || has_one_cluster(b, 2)) {
    scores[c("ari", "ami", "nmi")] <- NA_real_
  }
  new_result(c(scores[c("ari", "ami", "nmi", "n")], list(
    table = build_contingency_table(scores$cells, a$levels, b$levels),
    noise = noise, missing = missing, normalizer = normalizer
  )), "steady_agreement")
}

build_contingency_table <- function(cells, a_levels, b_levels) {
  if (as.double(length(a_levels)) * length(b_levels) > 1e6) {
    return(data.frame(
      a = new_factor(cells[, 1], a_levels), b = new_factor(cells[, 2], b_levels),
      Freq = cells[, 3]
    ))
  }
  counts <- matrix(0L, length(a_levels), length(b_levels))
  counts[cells[, 1:2, drop = FALSE]] <- cells[, 3]
  structure(counts, dimnames = list(a = a_levels, b = b_levels), class = "table")
}

#' @export
print.steady_agreement <- function(x, ...) {
  left_out <- c(
    if (x$noise > 0) paste(format_count(x$noise, "row"), "of noise"),
    if (x$missing > 0) paste(format_count(x$missing, "row"), "without a label")
  )
  print_lines(
    paste(c(
      paste("Agreement on", format_count(x$n, "row")), sprintf("%s left out", left_out)
    ), collapse = "; "),
    if (is.na(x$ari)) {
      "There are no scores: fewer than two clusters remain."
    } else {
      sprintf("ARI %.4f, AMI %.4f, NMI %.4f", x$ari, x$ami, x$nmi)
    }
  )
  if (is.table(x$table) && all(dim(x$table) %in% 1:20)) {
    cat("\n")
    print(x$table)
  }
  invisible(x)
}
