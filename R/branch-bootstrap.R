#' Bootstrap support for the branches of a tree
#'
#' Builds the tree of the rows of `x`, and again for bootstrap samples of its columns at
#' several sample sizes. A branch's bootstrap probability (BP) is the share of trees that
#' contain it. Its approximately unbiased p-value (AU) corrects the bias of that share
#' from how it changes with the sample size (Shimodaira 2004). A branch with an AU of at
#' least 0.95 is conventionally called supported.
#'
#' The columns are treated as independent observations, so the method suits many features,
#' such as genes. A supported branch is reproducible under other features. It need not be
#' a separate group of rows, which [test_split()] tests.
#'
#' @section Matching pvclust:
#' That package clusters columns. After the same `set.seed()`, `bootstrap_branches(x)`
#' draws the resamples of `pvclust::pvclust(t(x))` and gives its values, except where tied
#' distances are ordered by rounding error. A resample in which a distance is undefined is
#' left out here; pvclust counts it against every branch.
#'
#' @param x A numeric matrix or data frame with observations in rows. Missing values are
#'   skipped as in [pairwise_distances()].
#' @param method A string: the linkage, as in [fit_hclust()].
#' @param metric A string, as in [pairwise_distances()], other than `"gower"`.
#' @param reps A whole number: how many resamples to draw at each scale.
#' @param scales Positive numbers: the resamples' sizes, relative to the number of
#'   columns.
#' @inheritParams pairwise_distances
#' @inheritParams rlang::args_dots_empty
#'
#' @return An `hclust` of class `steady_branches`, which [plot_cluster_tree()] and
#'   `autoplot()` draw with its AU and BP values. It also has:
#' * `edges`: a data frame with a row for each merge, in order: the branch's `size` and
#'   `height`, `au`, `bp`, their standard errors `se` and `se_bp`, and `fit_p_value`,
#'   which is small where the model behind `au` fits badly.
#' * `counts`: a matrix of how often each branch recurred, with a column for each scale.
#' @references
#' Shimodaira (2004). Approximately unbiased tests of regions using multistep-multiscale
#' bootstrap resampling. *Annals of Statistics* 32, 2616-2641.
#'
#' Suzuki and Shimodaira (2006). Pvclust: an R package for assessing the uncertainty in
#' hierarchical clustering. *Bioinformatics* 22, 1540-1542.
#' @family significance tests
#' @examples
#' set.seed(1)
#' branches <- bootstrap_branches(t(scale(mtcars)), reps = 200)
#' branches
#' autoplot(branches)
#' @export
bootstrap_branches <- function(x, method = "average", metric = "pearson", reps = 1000,
                               scales = seq(0.5, 1.4, by = 0.1), p = 2, ...) {
  check_dots_empty(...)
  reps <- check_count(reps)
  metric <- check_choice(metric, setdiff(metric_names, "gower"))
  points <- mold_points(x, metric, p, finite = FALSE, min_rows = 3)
  features <- get_simulation_features(points, "Resampling the columns", finite = FALSE)
  column_counts <- compute_resample_sizes(scales, ncol(features))
  check_memory(
    8 * get_thread_count() * points$n * (5 * points$n + 3 * max(column_counts)),
    paste("Resampling the tree of", format_count(points$n, "row")),
    "Use fewer rows, or lower `options(steadyclust.threads = )`."
  )
  tree <- fit_hclust(compute_dist(points), method)

  job <- list(points = points, tree = check_tree(tree), linkage = tree$method)
  counts <- vapply(column_counts, function(column_count) {
    scale_job <- c(job, column_count = column_count)
    Reduce(`+`, run_batches(cpp_run_branch_batch, scale_job, reps))
  }, integer(points$n - 1))
  usable_counts <- counts[nrow(counts), ]
  report_unusable_resamples(usable_counts, reps)
  scales <- column_counts / ncol(features)

  tree$call <- match.call()
  new_result(c(unclass(tree), list(
    edges = data.frame(
      size = count_branch_leaves(tree$merge), height = tree$height,
      t(apply(counts, 1, fit_multiscale_curve, usable_counts, scales))
    ),
    counts = counts, scales = scales, reps = reps, p = p, input = points$input
  )), c("steady_branches", "hclust"))
}

# The distinct numbers of columns in the resamples, rounded down as in pvclust.
compute_resample_sizes <- function(scales, column_count) {
  if (!is.numeric(scales) || !all(is.finite(scales) & scales > 0 & scales <= 100)) {
    abort_argument(scales, "numbers above 0 and up to 100", "scales")
  }
  sizes <- unique(floor(column_count * scales))
  sizes <- sizes[sizes >= 2]
  if (length(sizes) < 3) {
    abort("size", c(
      "AU values need resamples of at least three sizes, each of two or more columns.",
      x = "{.arg scales} gives {length(sizes)} for {column_count} column{?s}.",
      i = "Rows are clustered and columns resampled. To cluster columns, use {.fn t}."
    ))
  }
  sizes
}

report_unusable_resamples <- function(usable_counts, reps) {
  unusable_count <- sum(reps - usable_counts)
  if (sum(usable_counts > 0) < 3) {
    abort("resamples", c(
      "Almost every resample of the columns of {.arg x} has an undefined distance.",
      i = "Remove rows that are nearly constant or mostly missing."
    ))
  }
  if (unusable_count > 0) {
    warn("resamples", paste(
      "Left out {format_count(unusable_count, 'resample')} with an undefined distance,",
      "from a row that is constant or missing in the resampled columns."
    ))
  }
}

count_branch_leaves <- function(merge) {
  sizes <- integer(nrow(merge))
  for (step in seq_along(sizes)) {
    children <- merge[step, ]
    sizes[[step]] <- sum(children < 0) + sum(sizes[children[children > 0]])
  }
  sizes
}

# Weighted least squares of z = distance * sqrt(scale) + curvature / sqrt(scale), where z
# is the upper normal quantile of a branch's frequency. AU reverses the curvature's sign.
fit_multiscale_curve <- function(counts, totals, scales) {
  frequencies <- counts / totals
  is_informative <- totals > 0 & frequencies > 0.001 & frequencies < 0.999
  if (sum(is_informative) < 3) {
    limit <- as.double(mean(frequencies, na.rm = TRUE) >= 0.5)
    return(c(au = limit, bp = limit, se = 0, se_bp = 0, fit_p_value = NA))
  }
  frequencies <- frequencies[is_informative]
  z <- -stats::qnorm(frequencies)
  weights <- totals[is_informative] * stats::dnorm(z)^2 /
    (frequencies * (1 - frequencies))
  design <- outer(scales[is_informative], c(0.5, -0.5), `^`)
  covariance <- solve(crossprod(design, weights * design))
  coefficients <- covariance %*% crossprod(design, weights * z)
  contrasts <- rbind(c(1, -1), c(1, 1))
  estimates <- drop(contrasts %*% coefficients)
  errors <- stats::dnorm(estimates) * sqrt(rowSums(contrasts %*% covariance * contrasts))
  deviance <- sum(weights * (z - design %*% coefficients)^2)
  c(
    au = stats::pnorm(-estimates[[1]]), bp = stats::pnorm(-estimates[[2]]),
    se = errors[[1]], se_bp = errors[[2]],
    fit_p_value = stats::pchisq(deviance, length(z) - 2, lower.tail = FALSE)
  )
}

# The indices of the merges with an AU of at least 0.95 that lie in no other such merge.
# The root, which every tree contains, does not count.
find_supported_branches <- function(branches) {
  root <- nrow(branches$merge)
  is_supported <- replace(branches$edges$au >= 0.95, root, FALSE)
  is_nested <- logical(root)
  for (step in rev(seq_len(root))) {
    children <- branches$merge[step, ]
    is_nested[children[children > 0]] <- is_nested[[step]] || is_supported[[step]]
  }
  which(is_supported & !is_nested)
}

build_branch_sections <- function(x) {
  edges <- x$edges
  supported <- find_supported_branches(x)
  shown <- utils::head(supported[order(-edges$size[supported])], 15)
  cells <- cbind(
    Rows = format_integers(edges$size[shown]), AU = format_fixed(edges$au[shown]),
    SE = format_fixed(edges$se[shown]), BP = format_fixed(edges$bp[shown])
  )
  list(new_section(
    c(
      paste("Branch support for the tree of", format_input(x$input)),
      paste0(
        format_count(x$reps, "resample"), " of the columns at each of ", length(x$scales),
        " scales; ", x$method, " linkage on ", x$dist.method, " distances."
      )
    ),
    if (length(shown) > 0) new_text_table("Merge", paste("Merge", shown), cells),
    c(
      paste0(
        "AU is at least 0.95 for ", format_integers(sum(edges$au >= 0.95) - 1), " of ",
        format_integers(nrow(edges) - 1), " branches.",
        if (length(shown) > 0) " The table lists the largest that are not nested."
      ),
      if (any(edges$se[supported] > 0.025)) {
        "Some supported branches have a standard error above 0.025: raise reps."
      }
    )
  ))
}

#' @export
print.steady_branches <- function(x, ...) {
  print_sections(build_branch_sections(x))
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.steady_branches <- function(x, ...) knit_sections(x, build_branch_sections(x))

#' @rdname bootstrap_branches
#' @param object A result of `bootstrap_branches()`.
#' @exportS3Method ggplot2::autoplot steady_branches
autoplot.steady_branches <- function(object, ...) plot_cluster_tree(object, ...)

#' @export
tidy.steady_branches <- function(x, ...) data.frame(merge = seq_along(x$height), x$edges)
