#' Stability of each cluster under resampling
#'
#' Clusters the data, then clusters many resamples of it, and scores each original cluster
#' by its greatest Jaccard similarity to a cluster of each resample (Hennig 2007).
#'
#' A cluster is *dissolved* in a resample if that similarity is at most 0.5, and
#' *recovered* if it is above 0.75. Its mean gives its `reading`, by Hennig's guide:
#' `"stable"` above 0.75, `"doubtful"` from 0.6, `"untrustworthy"` below that, and
#' `"dissolved"` up to 0.5. Stable does not mean separate: k-means cuts a uniform box in
#' the same place every time. [choose_k()] asks whether there are groups at all.
#'
#' The schemes are:
#' * `"boot"`: the distinct rows of a bootstrap sample.
#' * `"subset"`: a share `p_item` of the rows.
#' * `"noise"`: each row is replaced, with chance `p_noise`, by a point that is uniform
#'   within `noise_reach` standard deviations along each principal axis.
#' * `"jitter"`: Gaussian noise is added along each principal axis. Its standard deviation
#'   is the `jitter_quantile` of the gaps between neighbouring rows on that axis.
#'
#' @section Matching fpc:
#' After the same `set.seed()`, `bootstrap_stability(x, fit_kmeans, k, nstart = 10)`
#' equals `fpc::clusterboot(x, clustermethod = kmeansCBI, k = k, runs = 1, nstart = 10)`.
#' For trees the counterpart is `hclustCBI` with `scaling = FALSE`. As there, a cluster
#' with no row in a resample scores 0 in it, here even if the fit to that resample fails.
#'
#' The noise and jitter schemes equal fpc's up to 500 columns, and while rows times
#' columns squared is at most 5e8. Beyond that `cov()` and `eigen()` would take seconds
#' and could not be interrupted, so the axes come from [fit_pca()]. The resamples then
#' have the same distribution, but other draws.
#'
#' Density methods differ from fpc. Noise is not a cluster, on either side. And a resample
#' with a share f of the rows needs only `1 + (minPts - 1) * f` points around a core
#' point, so that the threshold stands for the same density.
#' @inheritSection consensus_cluster Methods, failures and workers
#'
#' @inheritParams consensus_cluster
#' @param FUN A function: any `fit_*()` clustering method, or your own. If `clusters` is a
#'   fit, the default is the method that made it; plain labels need it.
#' @param k A whole number: how many clusters. Leave it out for a density method, for a
#'   mixture whose BIC is to choose in each resample, or for a function of yours that
#'   takes no k. It is taken from `clusters` where the method needs it.
#' @param scheme A string: `"boot"`, `"subset"`, `"noise"` or `"jitter"`.
#' @param clusters A fit, or a vector of labels, to assess in place of a new fit. A fit
#'   supplies those of its settings that are not given in `...`.
#' @param p_item,p_noise,noise_reach,jitter_quantile Numbers that tune the schemes, as
#'   described below. `p_noise` is at most 0.5.
#' @param thresholds Two rising numbers: the bounds for dissolved and recovered.
#'
#' @return A list of class `steady_bootstrap`, for which [cluster_labels()] works:
#' * `summary`: a data frame of `cluster`, `size`, mean `jaccard`, the numbers of
#'   resamples in which it was `dissolved` and `recovered`, and its `reading`.
#' * `fit`: the clustering that was assessed.
#' * `jaccard`: a matrix of clusters by resamples.
#' * `observations`: a data frame with each row's `cluster`, how often it was `drawn`, and
#'   its `stability`: the share of those times that it was in its cluster's best match, or
#'   for noise, that it was noise again.
#' * `failures`: a data frame of the `rep`, `k` and `reason` of each failed fit.
#' @references Hennig (2007). Cluster-wise assessment of cluster stability.
#'   *Computational Statistics & Data Analysis* 52, 258-271.
#' @family stability analyses
#' @examples
#' set.seed(1)
#' stability <- bootstrap_stability(scale(USArrests), fit_kmeans, 4)
#' stability
#'
#' # Who moves?
#' subset(stability$observations, stability < 0.8)
#'
#' # Assess a fit that you already have.
#' fit <- fit_dbscan(quakes[c("long", "lat")], eps = 1.5, minPts = 10)
#' bootstrap_stability(quakes[c("long", "lat")], clusters = fit, reps = 50)
#' @export
bootstrap_stability <- function(x, FUN = fit_kmeans, k = NULL, ..., reps = 100,
                                scheme = "boot", clusters = NULL, p_item = 0.5,
                                p_noise = 0.05, noise_reach = 4, jitter_quantile = 0.05,
                                thresholds = c(0.5, 0.75), noise = NULL,
                                streams = FALSE) {
  check_supplied(x, "x")
  if (!is.null(k)) k <- check_count(k)
  refit <- resolve_refit(
    x, if (!missing(FUN)) check_function(FUN), list(...), clusters, k
  )
  method <- specify_method(refit$x, refit$FUN, refit$arguments, noise, needs_k = FALSE)
  reps <- check_count(reps)
  thresholds <- check_bounds(thresholds)
  check_flag(streams)
  p_item <- check_number(p_item, above = 0, max = 1)
  p_noise <- check_number(p_noise, above = 0, max = 0.5)
  noise_reach <- check_number(noise_reach, above = 0)
  jitter_quantile <- check_number(jitter_quantile, min = 0, max = 1)
  points <- method$points
  scheme <- switch(check_choice(scheme, c("boot", "subset", "noise", "jitter")),
    boot = new_boot_scheme(),
    subset = new_shuffled_scheme(points, p_item),
    noise = new_noise_scheme(points, p_noise, noise_reach),
    jitter = new_jitter_scheme(points, jitter_quantile)
  )

  reference <- if (is.null(clusters)) {
    fit_reference(refit$x, method, k)
  } else {
    resolve_reference_fit(clusters, refit, method, k, noise)
  }
  partition <- reference$partition
  if (length(partition$levels) == 0) {
    abort("size", "There is no cluster to assess: every row is noise or has no label.")
  }
  check_score_memory(length(partition$levels), reps)
  job <- list(
    method = method, k = reference$k %||% 0L, scheme = scheme, original = partition$id,
    clusters = length(partition$levels)
  )
  run <- run_resamples(cpp_run_bootstrap_batch, job, reps, streams)
  report_failures(run$failures, reps)
  new_result(c(
    summarise_recovery(run, partition, thresholds),
    get_fit_numbering(reference$fit, partition),
    list(
      fit = reference$fit, k = reference$k, scheme = scheme$name, thresholds = thresholds
    ),
    get_run_fields(run, method, reps)
  ), "steady_bootstrap")
}

summarise_recovery <- function(run, partition, thresholds) {
  levels <- partition$levels
  jaccard <- run$scores
  rownames(jaccard) <- levels
  means <- rowMeans(run$scores, na.rm = TRUE)
  drawn <- run$totals$compared
  observations <- list2DF(list(
    cluster = unname(as_label_factor(partition)), drawn = drawn,
    stability = run$totals$stayed / replace(drawn, drawn == 0, NA)
  ))
  names <- partition$names
  if (!is.null(names) && !anyNA(names)) rownames(observations) <- make.unique(names)
  list(
    summary = list2DF(list(
      cluster = factor(levels, levels), size = tabulate(partition$id, length(levels)),
      jaccard = means,
      dissolved = as.integer(rowSums(run$scores <= thresholds[[1]], na.rm = TRUE)),
      recovered = as.integer(rowSums(run$scores > thresholds[[2]], na.rm = TRUE)),
      reading = classify_jaccard(means, thresholds)
    )),
    jaccard = jaccard, observations = observations
  )
}

# Below this mean, a cluster "should not be trusted" (Hennig, in ?fpc::clusterboot).
min_trusted_jaccard <- 0.6

classify_jaccard <- function(means, thresholds) {
  readings <- c("dissolved", "doubtful", "stable")
  readings <- readings[1 + findInterval(means, thresholds, left.open = TRUE)]
  replace(
    readings, which(readings == "doubtful" & means < min_trusted_jaccard), "untrustworthy"
  )
}

# `means` of the bootstrap `result`, with enough decimals to keep their readings.
format_jaccard <- function(means, result, decimals = 2) {
  format_near_threshold(means, decimals, function(shown) {
    classify_jaccard(shown, result$thresholds)
  })
}

# The labels in the fit's own numbers, so that relabelling means the same to both.
get_fit_numbering <- function(fit, partition) {
  order <- get_cluster_order(if (is.list(fit)) fit else list(), length(partition$levels))
  list(
    labels = c(0L, unname(order))[partition$id + 1L],
    cluster_names = stats::setNames(order, partition$levels)
  )
}

# For relabel_clusters(): `old_indices` are the clusters' former indices, in their new
# order.
rename_bootstrap_clusters <- function(result, old_indices) {
  result$jaccard <- result$jaccard[old_indices, , drop = FALSE]
  rownames(result$jaccard) <- names(result$cluster_names)
  result$observations$cluster <- unname(as_label_factor(as_partition(result)))
  result
}

#' @export
get_cluster_labels.steady_bootstrap <- function(fit, k = NULL, h = NULL, arg = "fit") {
  check_not_cut(k, h, nrow(fit$summary), arg)
  stats::setNames(fit$labels, fit$input$row_names)
}

#' @export
get_base_fit.steady_bootstrap <- function(fit, k = NULL, ...) get_base_fit(fit$fit, fit$k)

build_bootstrap_sections <- function(x) {
  summary <- x$summary
  cells <- cbind(
    size = summary$size, jaccard = format_jaccard(summary$jaccard, x, 3),
    dissolved = summary$dissolved, recovered = summary$recovered,
    reading = summary$reading
  )
  noise_count <- sum(x$labels == 0, na.rm = TRUE)
  unstable_count <- sum(x$observations$stability < 0.5, na.rm = TRUE)
  list(new_section(
    c(
      paste("Cluster stability of", format_input(x$input)),
      sprintf('%s ("%s"), by %s.', format_count(x$reps, "resample"), x$scheme, x$method)
    ),
    new_text_table("cluster", summary$cluster, cells),
    c(
      paste0(
        "A Jaccard similarity above ", x$thresholds[[2]], " is stable, and one up to ",
        x$thresholds[[1]], " is dissolved. Stable clusters need not be separate: ",
        "choose_k() tests for groups."
      ),
      if ("untrustworthy" %in% summary$reading) {
        paste0("A cluster under ", min_trusted_jaccard, " is not to be trusted.")
      },
      if (noise_count > 0) {
        paste0("Noise (", format_count(noise_count, "row"), ") is not a cluster.")
      },
      if (unstable_count > 0) {
        paste(
          format_count(unstable_count, "row"),
          "moved more often than not; see $observations."
        )
      },
      format_run_notes(x)
    )
  ))
}

#' @export
print.steady_bootstrap <- function(x, ...) {
  print_sections(build_bootstrap_sections(x))
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.steady_bootstrap <- function(x, ...) {
  knit_sections(x, build_bootstrap_sections(x))
}
