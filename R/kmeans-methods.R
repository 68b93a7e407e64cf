#' Assign new rows to k-means clusters
#'
#' Each row goes to the nearest centre, or to the first of several equally near.
#'
#' @param object A result of [fit_kmeans()].
#' @param newdata A table of new rows: see [steadyclust-data]. `NULL` returns the fit's
#'   own labels.
#' @inheritParams rlang::args_dots_empty
#'
#' @return An integer vector of cluster numbers, named as the rows are.
#' @examples
#' fit <- fit_kmeans(iris[c(TRUE, FALSE), 1:4], 3)
#' held_out <- iris[c(FALSE, TRUE), ]
#' table(predict(fit, held_out), held_out$Species)
#' @export
predict.steady_kmeans <- function(object, newdata = NULL, ...) {
  check_dots_empty(...)
  predict_new_rows(object, newdata)
}

#' @export
predict_clusters.kmeans <- function(fit, x, training = NULL, ...) {
  cpp_find_nearest_centres(x, fit$centers)
}

#' @export
get_cluster_count.kmeans <- function(fit, labels = NULL, ...) length(fit$size)

#' @export
get_refit_method.kmeans <- function(fit, ...) {
  arguments <- unclass(fit)[c("algorithm", "iter.max")]
  if (!identical(fit[["init"]], "given")) {
    arguments <- c(arguments, list(init = fit[["init"]], nstart = nrow(fit[["starts"]])))
  }
  arguments$weights <- fit[["weights"]]
  list(FUN = fit_kmeans, arguments = arguments)
}

#' @export
describe_method.steady_kmeans <- function(fit, ...) {
  paste0(
    "k-means (", fit$algorithm, " algorithm, best of ",
    format_count(nrow(fit$starts), paste(fit$init, "start")), ", at most ",
    format_count(fit$iter.max, "iteration"), ")",
    if (!is.null(fit[["weights"]])) " with sampling weights"
  )
}

#' @export
print.steady_kmeans <- function(x, ...) {
  x <- upgrade_result(x)
  k <- length(x$size)
  cluster_names <- x[["cluster_names"]]
  format_by_cluster <- function(values, format_values = identity) {
    if (k > 30) {
      return(paste(format_values(range(values)), collapse = " to "))
    }
    text <- format_values(values)
    if (length(cluster_names) == k) {
      text <- paste(names(cluster_names), text[cluster_names])
    }
    paste(text, collapse = ", ")
  }
  is_weighted <- !is.null(x[["weights"]])
  explained_text <- if (x$totss > 0) {
    sprintf(" (the clusters explain %.1f%% of the total)", 100 * x$betweenss / x$totss)
  }
  print_lines(
    paste0("k-means (", x$algorithm, ") with ", format_count(k, "cluster")),
    paste0("Data: ", format_input(x$input)),
    paste0("Sizes: ", format_by_cluster(x$size)),
    if (is_weighted) {
      paste0("Weighted shares: ", format_by_cluster(
        x$weighted_size / sum(x$weighted_size),
        function(shares) sprintf("%.1f%%", 100 * shares)
      ))
    },
    paste0(
      if (is_weighted) "Weighted within" else "Within", "-cluster sum of squares: ",
      format(x$tot.withinss, digits = 5), explained_text
    ),
    paste0("Starts: ", describe_starts(x)),
    if (x$iter > x$iter.max) {
      paste0("It did not converge in ", format_count(x$iter.max, "iteration"), ".")
    }
  )
  invisible(x)
}

describe_starts <- function(fit) {
  starts <- fit$starts
  if (nrow(starts) == 1) {
    return(if (fit$init == "given") "one, from the given centres." else "one.")
  }
  is_best <- starts$objective <= fit$tot.withinss * (1 + 1e-10)
  best_count_text <- paste(sum(is_best), "of", nrow(starts), "reached the best objective")
  # Different partitions can tie for the best objective.
  other_scores <- starts$ari[!is_best | starts$ari < 1]
  if (length(other_scores) == 0) {
    return(paste0(best_count_text, ", with the same partition."))
  }
  formatted_scores <- sprintf("%.2f", c(stats::median(other_scores), min(other_scores)))
  agreement <- if (formatted_scores[[1]] == formatted_scores[[2]]) {
    formatted_scores[[1]]
  } else {
    paste(c("median", "lowest"), formatted_scores, collapse = ", ")
  }
  paste0(
    best_count_text, ". Agreement with the best (ARI) of the ",
    format_count(length(other_scores), "start"),
    " that found another partition: ", agreement, "."
  )
}

#' @export
summary.steady_kmeans <- function(object, ...) {
  object <- upgrade_result(object)
  order <- get_cluster_order(object, length(object$size))
  size <- object$size[order]
  total <- (object[["weighted_size"]] %||% object$size)[order]
  withinss <- object$withinss[order]
  data.frame(
    cluster = as_cluster_factor(order), size = size, share = total / sum(total),
    withinss = withinss, radius = sqrt(withinss / total)
  )
}
