#' Plot a result
#'
#' `autoplot()` gives a ggplot of any result of this package, to print, change or save.
#' `plot()` takes the same arguments, draws that plot, and returns it invisibly.
#'
#' * [find_clusters()]: [every step of the analysis][predict.steady_clusters].
#' * [fit_pca()]: [scree, cumulative variance and scores][autoplot.steady_pca].
#' * [fit_kmeans()], [fit_pam()]: [clusters, centres and starts][autoplot.steady_kmeans].
#' * [fit_gmm()], [fit_table()]:
#'   [BIC, classes, uncertainty, density and profiles][autoplot.steady_gmm].
#' * [bootstrap_lrt()]: [each test's samples][autoplot.steady_lrt].
#' * [knn_distances()], [fit_dbscan()], [tune_dbscan()]:
#'   [the knee, the clusters and the grid][autoplot.steady_dbscan].
#' * [fit_hdbscan()]: [the condensed tree][autoplot.steady_hdbscan].
#' * [silhouette_widths()], [cluster_agreement()], [assign_clusters()]:
#'   [the widths, the contingency table and the margins][autoplot.steady_silhouette].
#' * [consensus_cluster()]: [heatmaps, distributions and PAC][autoplot.steady_consensus].
#' * [test_consensus()], [test_split()], [bootstrap_branches()]: the data against the
#'   null, and the tree with its support.
#' * [bootstrap_stability()], [subsample_stability()], [gap_statistic()]:
#'   [their scores and spread][autoplot.steady_bootstrap].
#' * [choose_k()]: [every measure by k][autoplot.steady_k_choice].
#' * [describe_clusters()]:
#'   [profiles, markers, outcomes and survival][autoplot.steady_description].
#' * [compare_clusterings()]: [the methods side by side][autoplot.steady_comparison].
#'
#' A tree is a plain `hclust`: draw it with [plot_cluster_tree()] or [plot_heatmap()].
#' [plot_clusters()] draws any labels.
#'
#' `autoplot()` is ggplot2's own generic. ggplot2 is loaded when the first plot is made;
#' to add to a plot, attach it with `library(ggplot2)`.
#'
#' @return A ggplot. Its `$data` holds what is drawn.
#' @seealso [cluster_colours()], which every plot uses.
#' @examples
#' pca <- fit_pca(USArrests, scale. = TRUE)
#' plot(pca)
#' autoplot(pca, "cumulative") + ggplot2::labs(title = "Arrests in the US states")
#' @name autoplot
#' @rawNamespace export(autoplot)
NULL

# An import would load ggplot2 with the package, which takes several times as long as the
# rest. The promise is kept until `autoplot` is first used.
.onLoad <- function(libname, pkgname) {
  delayedAssign("autoplot", ggplot2::autoplot, assign.env = topenv())
}

# The plot() method of every class that has an autoplot() method.
#' @evalNamespace sub("^autoplot[.](.*)", "S3method(plot,\\1,draw_result)",
#'   ls(environment(draw_result), pattern = "^autoplot[.]"))
draw_result <- function(x, ...) {
  plot <- ggplot2::autoplot(x, ...)
  print(plot)
  invisible(plot)
}
