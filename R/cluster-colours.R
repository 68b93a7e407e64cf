#' The colours of clusters
#'
#' Cluster i has colour i in every plot of this package, however many clusters there are,
#' and noise is grey. This hands those colours to other packages.
#'
#' The first six are from Okabe and Ito's palette for colour-blind readers, and the next
#' two from Paul Tol's. Each of the next twelve is as far as it can be from those before
#' it, under normal vision and the three kinds of dichromacy. Later ones are merely
#' different from their neighbours.
#'
#' @param clusters A whole number of clusters. Or a fit, a tree with `k` or `h`, or a
#'   vector of labels of any type.
#' @inheritParams silhouette_widths
#'
#' @return A character vector of colours, named by the levels of [cluster_labels()].
#' @references Okabe, M. and Ito, K. (2008). *Color Universal Design*.
#' @examples
#' cluster_colours(3)
#'
#' fit <- fit_dbscan(quakes[c("long", "lat")], eps = 1.5, minPts = 10)
#' cluster_colours(fit)
#' plot(lat ~ long, quakes, col = cluster_colours(fit)[cluster_labels(fit)])
#' @export
cluster_colours <- function(clusters, k = NULL, h = NULL, noise = NULL, ...) {
  check_dots_empty(...)
  if (missing(clusters) && !is.null(k)) {
    return(get_level_colours(seq_len(check_count(k, max = 1e6))))
  }
  check_supplied(clusters, "clusters")
  if (is.numeric(clusters) && length(clusters) == 1) {
    return(get_level_colours(seq_len(check_count(clusters, max = 1e6))))
  }
  get_partition_colours(as_partition(clusters, k, h, noise), clusters)
}

noise_colour <- "#B3B3B3"

cluster_palette <- c(
  "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#332288", "#882255",
  "#174C18", "#D9C49C", "#99617F", "#B1424E", "#45547C", "#8BB169", "#6C9146", "#A3CCE8",
  "#777EDC", "#602634", "#316A41", "#BDCF69"
)

# Beyond `cluster_palette`, hues rotate by the golden angle, and chroma and lightness
# cycle.
get_colours_by_index <- function(numbers) {
  colours <- cluster_palette[numbers]
  generated <- numbers[is.na(colours)]
  colours[is.na(colours)] <- grDevices::hcl(
    (137.508 * generated) %% 360, 40 + 5 * (generated %% 7), 42 + 14 * (generated %% 3)
  )
  colours
}

# Clusters 2 and 5, drawn without the rest or reordered, keep colours 2 and 5.
get_colour_indices <- function(levels) {
  numbers <- parse_cluster_numbers(levels)
  max_index <- max(length(numbers), length(cluster_palette))
  if (any(numbers < 1 | numbers > max_index)) seq_along(numbers) else numbers
}

# Named colours for levels as cluster_labels() gives them.
get_level_colours <- function(levels) {
  levels <- as.character(levels)
  is_noise <- levels %in% "noise" & seq_along(levels) == length(levels)
  numbers <- get_colour_indices(levels[!is_noise])
  stats::setNames(
    c(get_colours_by_index(numbers), if (any(is_noise)) noise_colour), levels
  )
}

# `clusters` is what the partition was made from: a factor's unused levels keep their
# colours.
get_partition_colours <- function(partition, clusters = NULL) {
  all_levels <- if (is.factor(clusters)) levels(clusters) else partition$levels
  colours <- get_level_colours(all_levels)[match(partition$levels, all_levels)]
  if (any(partition$id == 0L, na.rm = TRUE)) c(colours, noise = noise_colour) else colours
}

# Other categories cycle through a palette of their own (mostly from Paul Tol's
# sets), so that none is taken for a cluster.
category_palette <- c(
  "#EE8866", "#225555", "#AA4499", "#BBCC33", "#661100", "#99DDFF", "#222222", "#FFAABB",
  "#44BB99", "#EEDD88", "#6A51A3", "#999933", "#77AADD", "#117733", "#CC6677", "#C7B9E2"
)

get_category_colours <- function(levels, after = 0) {
  indices <- (after + seq_along(levels) - 1) %% length(category_palette) + 1
  colours <- category_palette[indices]
  if (anyDuplicated(indices)) colours <- get_colours_by_index(100 + seq_along(levels))
  stats::setNames(colours, levels)
}
