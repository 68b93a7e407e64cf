# Makes a `dist` of more than 2^31 values, and checks that each function that takes one
# gives what it gives from the data. It needs 18 GB of memory.
#
#   Rscript bench/checks/long-dist.R

library(steadyclust)
source("bench/data.R")

n <- 65600
x <- overlapping_groups(n, 2)
groups <- attr(x, "group")
d <- pairwise_distances(x)
stopifnot(length(d) > 2^31, identical(d[length(d) - 4949:0], c(dist(x[n - 99:0, ]))))

tree <- fit_hclust(x, "single")
calls <- list(
  silhouette_widths = function(x) silhouette_widths(groups, x)[, 3],
  cluster_quality = function(x) cluster_quality(groups, x),
  cophenetic_correlation = function(x) cophenetic_correlation(tree, x),
  knn_distances = function(x) as.vector(knn_distances(x, 4)),
  fit_dbscan = function(x) fit_dbscan(x, 0.03)$cluster,
  fit_hdbscan = function(x) fit_hdbscan(x, 20)$cluster,
  fit_pam = function(x) withr::with_seed(1, fit_pam(x, 5, variant = "sampled")$clustering)
)
for (name in names(calls)) {
  is_equal <- is_all_equal(calls[[name]](x), calls[[name]](d))
  cat(name, is_equal, "\n")
  if (!is_equal) quit(status = 1)
}
