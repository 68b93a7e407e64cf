# Runs the search of fit_auto(), and turns its candidates into fits.

family_descriptions <- c(
  kmeans = "k-means", ward = "Ward's hierarchical clustering",
  gmm_equal = "a Gaussian mixture with equal covariances",
  gmm_varying = "a Gaussian mixture with varying covariances",
  spectral = "spectral clustering", leiden = "Leiden community detection",
  valley = "splitting at density valleys", modes = "density mode seeking"
)

# `k` is NULL, or the cluster counts that the result may have. Returns:
# - `candidates`: a data frame, best first, and `labels`: their labels of `rows`.
# - `tests`: the evidence for groups.
# - `space`, `coordinates` and `search`, as from build_search_space().
search_partitions <- function(points, k = NULL, feature_weights = NULL, weights = NULL) {
  rows <- sample_search_rows(points$n, weights)
  search <- build_search_space(points, rows, feature_weights)
  views <- lapply(seq_len(1 + !is.null(search$space$angular)), function(view) {
    compute_view(search$search, search$space, view)
  })
  core <- cpp_select_partition(views, as.integer(k), max_search_rows, search$is_discrete)
  order <- order(rows[core$rows])
  search$rows <- rows[core$rows][order]
  search$search <- search$search[core$rows[order], , drop = FALSE]
  search$labels <- lapply(core$labels, `[`, order)
  search$feature_weights <- feature_weights
  search$candidates <- list2DF(core$candidates)
  search$tests <- c(core$tests, row_count = length(order))
  search
}

# Under sampling `weights`, the rows are drawn in proportion to them, up to Kish's
# effective sample size. Repeated rows would be density peaks, so none is drawn twice.
sample_search_rows <- function(row_count, weights = NULL) {
  if (!is.null(weights)) {
    effective_size <- ceiling(sum(weights)^2 / sum(weights^2))
    size <- min(effective_size, sum(weights > 0), max_sample_rows)
    return(order(stats::rexp(row_count) / weights)[seq_len(size)])
  }
  if (row_count <= max_search_rows) {
    return(seq_len(row_count))
  }
  sample.int(row_count, min(row_count, max_sample_rows))
}

# The index of the best candidate with each of `k`, or NA.
match_candidates <- function(search, k) match(k, search$candidates$k)

# The best candidate's count among `k`, where NULL allows any; NA if there is none.
get_best_k <- function(search, k = NULL) {
  counts <- search$candidates$k
  counts[is.null(k) | counts %in% k][1]
}

# One fit for each of `k`, or NULL where the rows have no partition of that size.
build_auto_fits <- function(search, points, k) {
  reference <- search$coordinates[search$rows, , drop = FALSE]
  first_rows <- cpp_find_first_equal_rows(reference)
  partitions <- lapply(k, resolve_partition, search, reference, first_rows)
  views <- vapply(partitions, function(partition) partition$view %||% 0L, 0L)
  fits <- vector("list", length(k))
  for (view in setdiff(views, 0L)) {
    rules <- partitions[views == view]
    votes <- apply_rules(
      rules, compute_view(reference, search$space, view),
      compute_view(search$coordinates, search$space, view)
    )
    fits[views == view] <- Map(
      new_auto_fit, rules, votes, list(reference), list(search), list(points)
    )
  }
  fits
}

# The `method`, `view` and `labels` of the best candidate with `k` clusters in which equal
# rows share a label, and for k-means its `centres`.
resolve_partition <- function(k, search, reference, first_rows) {
  if (k == 1) {
    return(list(method = NA_character_, view = 1L, labels = rep(1L, nrow(reference))))
  }
  for (index in which(search$candidates$k == k)) {
    partition <- as.list(search$candidates[index, c("method", "view")])
    partition$labels <- unify_equal_rows(search$labels[[index]], first_rows)
    if (length(unique(partition$labels)) == k) {
      return(finish_partition(partition, search, reference))
    }
  }
  # Jittered ties can form clusters that the tied rows themselves do not.
  if (k <= length(unique(first_rows))) {
    labels <- fit_kmeans(new_points(reference), k, init = "kmeans++")$cluster
    finish_partition(
      list(method = "kmeans", view = 1L, labels = labels), search, reference
    )
  }
}

# Gives each set of equal rows its most frequent label.
unify_equal_rows <- function(labels, first_rows) {
  pairs <- paste(first_rows, labels)
  pairs <- match(pairs, pairs)
  order <- order(-tabulate(pairs, length(pairs))[pairs])
  labels[order][match(first_rows, first_rows[order])]
}

# Numbers the clusters by decreasing size.
finish_partition <- function(partition, search, reference) {
  sizes <- tabulate(partition$labels)
  partition$labels <- match(partition$labels, order(-sizes))
  if (partition$method == "kmeans" && search$tests$rare_count == 0) {
    x <- compute_view(reference, search$space, partition$view)
    centres <- unname(rowsum(x, partition$labels) / sort(sizes, TRUE))
    labels <- cpp_find_nearest_centres(x, centres)
    if (all(tabulate(labels, length(sizes)) > 0)) {
      partition[c("centres", "labels")] <- list(centres, labels)
    }
  }
  partition
}

# For each of `rules`, the `labels` and `uncertainty` of the rows of `x`.
apply_rules <- function(rules, reference, x) {
  votes <- cpp_vote_on_rows(reference, x, lapply(rules, `[[`, "labels"))
  Map(function(rule, vote) {
    if (!is.null(rule$centres)) vote$labels <- cpp_find_nearest_centres(x, rule$centres)
    vote
  }, rules, votes)
}

new_auto_fit <- function(partition, votes, reference, search, points) {
  k <- max(partition$labels)
  names <- points$input$row_names
  rule <- c(partition[names(partition) != "method"], list(
    rows = search$rows, reference = reference, space = search$space,
    values = if (!has_own_axes(points) && !points$stored) take_rows(points, search$rows)
  ))
  fields <- list(
    cluster = stats::setNames(votes$labels, names), k = k,
    size = tabulate(votes$labels, k),
    uncertainty = stats::setNames(votes$uncertainty, names),
    evidence = grade_partition(partition$labels, search), method = partition$method,
    candidates = search$candidates, tests = search$tests, rule = rule,
    metric = points$metric %||% NA_character_, p = points$p,
    feature_weights = search$feature_weights
  )
  new_cluster_fit(fields, points, "steady_auto")
}

# The grade of the data applies to the selected partition. Another cluster count is
# "separated" if it passes the valley test, and has at best "overlapping" clusters if not.
grade_partition <- function(labels, search) {
  tests <- search$tests
  if (max(labels) == 1) {
    return(tests$evidence)
  }
  if (tests$evidence != "separated" || max(labels) == get_best_k(search)) {
    return(tests$evidence)
  }
  separation <- cpp_compute_min_separations(search$search, list(labels))
  if (separation >= tests$threshold) "separated" else "overlapping"
}

# The fit with the best of the cluster counts `k`, with `segments` if that is 1.
select_auto_fit <- function(search, points, k = NULL) {
  is_given <- length(k) == 1
  best <- if (is_given) k else get_best_k(search, k)
  counts <- c(if (!is_given && (search$tests$evidence == "none" || is.na(best))) 1L, best)
  fits <- build_auto_fits(search, points, counts[!is.na(counts)])
  fit <- fits[[1]] %||% if (!is_given) build_auto_fits(search, points, 1L)[[1]]
  if (is.null(fit)) {
    abort("too_many_clusters", c(
      "{.arg k} is {k}, and the searched rows of {.arg x} have fewer distinct values.",
      i = "Ask for fewer clusters."
    ))
  }
  fit$is_k_given <- is_given
  if (length(fits) == 2 && !is.null(fits[[2]])) {
    fit$segments <- list(k = best, fit = fits[[2]])
  }
  fit
}
