# What has no counterpart to be timed against.

define_solo_task <- function(name, rows, given, ours) {
  wide_task(name, rows, NULL, function(x, result) ours(result), NULL, given)
}

define_solo_task("relabel_clusters, cluster_table", 2000, fit_one_kmeans, function(fit) {
  numbers <- rev(seq_along(fit$size))
  cluster_table(relabel_clusters(fit, stats::setNames(numbers, paste("Group", numbers))))
})

define_solo_task("cluster_colours", 2000, fit_one_kmeans, cluster_colours)
define_solo_task("fit_table", 2000, fit_one_mixture, fit_table)

define_solo_task("consensus_matrix, consensus_tree", 150, fit_consensus, function(fit) {
  list(consensus_matrix(fit, 3), consensus_tree(fit, 3))
})

run_analysis <- function(x, k) find_clusters(x, k = 1:5)
define_solo_task("methods_paragraph", 300, run_analysis, methods_paragraph)
define_solo_task("write_report", 300, run_analysis, function(result) {
  write_report(result, withr::local_tempfile(fileext = ".html"))
})

wide_task(
  "predict (find_clusters)", 300, NULL, function(x, result) predict(result, x), NULL,
  run_analysis
)

result_factories <- list(
  find_clusters = run_analysis,
  choose_k = function(x, k) choose_k(x, k = 1:5),
  fit_pam = function(x, k) fit_pam(x, k),
  fit_dbscan = function(x, k) fit_dbscan(x, choose_radius(x)),
  knn_distances = knn_distances,
  tune_dbscan = function(x, k) tune_dbscan(x),
  fit_hdbscan = function(x, k) fit_hdbscan(x, 5),
  bootstrap_lrt = function(x, k) bootstrap_lrt(x, get_diagonal_model(x), 19, maxG = 1),
  consensus_cluster = function(x, k) consensus_cluster(x, k = 3, reps = 20),
  bootstrap_stability = function(x, k) bootstrap_stability(x, k = k, reps = 10),
  subsample_stability = function(x, k) subsample_stability(x, k = 2:4, reps = 10),
  cluster_agreement = function(x, k) {
    cluster_agreement(draw_labels(x, k), draw_labels(x, k))
  },
  compare_clusterings = function(x, k) compare_clusterings(x, a = fit_one_kmeans(x, k)),
  describe_clusters = function(x, k) describe_clusters(fit_one_kmeans(x, k), x),
  assign_clusters = function(x, k) {
    assign_clusters(fit_one_kmeans(x, k), x, x, "euclidean")
  }
)

Map(function(name, given) {
  define_solo_task(paste("print and plot of", name), 500, given, function(result) {
    print_to_null(result)
    draw_to_null(autoplot(result))
  })
}, names(result_factories), result_factories)
