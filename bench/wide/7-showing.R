# Tables, printing and plots. Both sides show one fit, so there is no answer to check.
# A plot is timed until it has been drawn, on a device that writes nothing.

define_display_task <- function(name, rows, given, peer, ours, ...) {
  wide_task(name, rows, peer, ours, function(peer, ours) TRUE, given, ...)
}

print_to_null <- function(result) withr::with_output_sink(nullfile(), print(result))
draw_to_null <- function(plot) withr::with_pdf(NULL, print(plot))
as_reference <- function(fit) structure(fit, class = class(fit)[-1])
fit_one_kmeans <- function(x, k) fit_kmeans(x, k, nstart = 1)
fit_one_mixture <- function(x, k) fit_gmm(x, 1:3, get_diagonal_model(x))

apply_tidiers <- function(fit, x) list(tidy(fit), glance(fit), augment(fit, x))
loadNamespace("broom")

define_display_task(
  "tidy, glance, augment (k-means)", 2000, fit_one_kmeans,
  function(x, fit) apply_tidiers(as_reference(fit), x),
  function(x, fit) apply_tidiers(fit, x)
)

define_display_task(
  "print (k-means)", 2000, fit_one_kmeans,
  function(x, fit) print_to_null(as_reference(fit)), function(x, fit) print_to_null(fit)
)

define_display_task(
  "print of summary (mixture)", 2000, fit_one_mixture,
  function(x, fit) print_to_null(summary(as_reference(fit))),
  function(x, fit) print_to_null(summary(fit))
)

define_display_task(
  "plot_clusters (against factoextra)", 2000, fit_one_kmeans,
  function(x, fit) {
    x <- as.data.frame(x)
    draw_to_null(factoextra::fviz_cluster(fit, x, geom = "point", ellipse = FALSE))
  },
  function(x, fit) draw_to_null(plot_clusters(fit, x))
)

define_display_task(
  "plot of silhouettes (against factoextra)", 1000,
  function(x, k) silhouette_widths(draw_labels(x, k), x),
  function(x, widths) {
    draw_to_null(factoextra::fviz_silhouette(widths, print.summary = FALSE))
  },
  function(x, widths) draw_to_null(autoplot(widths)),
  dist = TRUE
)

define_display_task(
  "plot_cluster_tree (against factoextra)", 100, function(x, k) fit_hclust(x),
  function(x, tree) draw_to_null(factoextra::fviz_dend(tree, 5)),
  function(x, tree) draw_to_null(plot_cluster_tree(tree, 5)),
  dist = TRUE
)

define_display_task(
  "plot_heatmap (against pheatmap)", 300, function(x, k) k,
  function(x, k) {
    withr::with_pdf(NULL, pheatmap::pheatmap(t(x), cluster_rows = ncol(x) > 1))
  },
  function(x, k) draw_to_null(plot_heatmap(x))
)

define_display_task(
  "scree plot (against factoextra)", 2000, function(x, k) fit_pca(x),
  function(x, pca) draw_to_null(factoextra::fviz_eig(pca)),
  function(x, pca) draw_to_null(autoplot(pca))
)

define_display_task(
  "plot of BIC (against factoextra)", 2000, fit_one_mixture,
  function(x, fit) draw_to_null(factoextra::fviz_mclust_bic(fit)),
  function(x, fit) draw_to_null(autoplot(fit, "BIC"))
)

define_display_task(
  "plot of the gap (against factoextra)", 300,
  function(x, k) gap_statistic(x, k = 1:5, reps = 5),
  function(x, gap) draw_to_null(factoextra::fviz_gap_stat(gap)),
  function(x, gap) draw_to_null(autoplot(gap))
)
