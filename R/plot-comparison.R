#' Plot methods side by side
#'
#' With `data`, draws the same rows once for each clustering, and for the `truth` if there
#' is one. Each panel has its own numbering, so a colour need not be the same rows in two.
#' The truth has colours of its own.
#'
#' @param object A result of [compare_clusterings()].
#' @param data The data that was clustered, a PCA of it, or a `dist`.
#' @param what A string. `"clusters"`: the rows. `"scores"`: each clustering's indices.
#'   `"agreement"`: the adjusted Rand index of each pair. `NULL` draws the rows if `data`
#'   is given, and the scores if not.
#' @inheritParams plot_clusters
#' @inherit autoplot return
#' @examples
#' set.seed(1)
#' x <- iris[1:4]
#' compared <- compare_clusterings(
#'   x,
#'   kmeans = fit_kmeans(x, 3), mixture = fit_gmm(x, 3), dbscan = fit_dbscan(x, 0.45),
#'   truth = iris$Species
#' )
#' autoplot(compared, x)
#' autoplot(compared)
#' autoplot(compared, "agreement")
#' @exportS3Method ggplot2::autoplot steady_comparison
autoplot.steady_comparison <- function(object, data = NULL, what = NULL, dims = NULL,
                                       ...) {
  check_dots_empty(...)
  request <- resolve_plot_request(data, what, c("scores", "clusters", "agreement"))
  check_has_columns(object, "clustering")
  switch(request$what,
    scores = build_scores_chart(object),
    clusters = build_comparison_chart(
      object, request$data %||% get_stored_data(NULL, "data"), dims
    ),
    agreement = build_pairs_chart(object)
  )
}

build_comparison_chart <- function(comparison, x, dims) {
  labels <- attr(comparison, "labels")[comparison$clustering]
  if (length(labels) == 0 || any(lengths(labels) == 0)) {
    abort(
      "argument",
      "{.arg object} has no `labels` attribute. Plot it with all its columns."
    )
  }
  ari <- comparison[["ari"]] %||% NA
  scores <- ifelse(is.na(ari), "", paste0(" (ARI ", format_fixed(ari, 2), ")"))
  panels <- paste0(truncate_text(names(labels), 18), scores)
  colours <- lapply(unname(labels), function(each) get_level_colours(levels(each)))
  truth <- attr(comparison, "truth")
  if (!is.null(truth)) {
    labels <- c(labels, list(truth))
    panels <- c(panels, "Truth")
    colours <- c(colours, list(get_category_colours(levels(truth))))
  }
  space <- compute_plot_space(x, dims, arg = "data")
  # Small panels are too small for equal units.
  space$units <- FALSE
  data <- do.call(rbind, Map(function(each, colours, panel) {
    data <- as_scatter_data(space, as_partition(each), "object")
    data$colour <- unname(colours[match(data$cluster, names(colours))])
    data$own_label <- as.character(data$cluster)
    data$panel <- panel
    data
  }, unname(labels), colours, seq_along(panels)))
  data$panel <- factor(data$panel, seq_along(panels), make.unique(panels, " "))

  # One key for each colour, under every name that it has.
  all_colours <- unlist(colours)
  used <- unique(all_colours[order(all_colours == noise_colour)])
  keys <- vapply(used, function(colour) {
    paste(unique(names(all_colours)[all_colours == colour]), collapse = " or ")
  }, "")
  keys <- make.unique(unname(keys), " ")
  data$cluster <- factor(data$colour, used, keys)
  data$colour <- NULL
  columns <- if (length(panels) <= 4) 2 else 3
  build_scatter_chart(data, space, stats::setNames(used, keys), list(colour = NULL)) +
    ggplot2::facet_wrap("panel", ncol = columns)
}

build_scores_chart <- function(comparison) {
  names <- c(
    ari = "ARI with the truth", ami = "AMI with the truth", silhouette = "Silhouette",
    calinski_harabasz = "Calinski-Harabasz",
    davies_bouldin = "Davies-Bouldin (lower is better)",
    dunn = "Dunn"
  )
  data <- pivot_scores(comparison, names)
  if (nrow(data) == 0) abort("size", "No clustering in {.arg object} has scores to plot.")
  data$clustering <- as_display_factor(comparison$clustering)
  new_plot(data, x = "value", y = "clustering") +
    ggplot2::geom_col(
      fill = plain_colour, width = 0.65, orientation = "y", na.rm = TRUE
    ) +
    ggplot2::facet_wrap("panel", scales = "free_x", ncol = 2) +
    ggplot2::scale_y_discrete(limits = rev(levels(data$clustering))) +
    remove_theme_elements("panel.grid.major.y") +
    build_titles(x = NULL, y = NULL, caption = if (any(comparison[["noise"]] > 0)) {
      "Noise is left out, which makes scores look better."
    })
}

build_pairs_chart <- function(comparison) {
  names <- comparison$clustering
  check_has_columns(comparison, paste0("ari_", names))
  ari <- matrix(
    unlist(as.list(comparison)[paste0("ari_", names)]), length(names),
    dimnames = list(names, names)
  )
  build_tile_chart(as_tile_data(ari, format_fixed(ari, 2)), "ARI", 0:1) +
    build_titles(x = NULL, y = NULL)
}
