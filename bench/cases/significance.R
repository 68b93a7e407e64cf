speed_case(
  "branches", "Branch support, complete rows of `lung`, 1,000 resamples at 10 scales",
  against = "pvclust", target = 100,
  data = function() {
    utils::data("lung", package = "pvclust", envir = environment())
    as.matrix(stats::na.omit(get("lung", inherits = FALSE)))
  },
  peer = function(x) pvclust::pvclust(x, nboot = 1000, quiet = TRUE),
  ours = function(x) bootstrap_branches(t(x)),
  agree = function(peer, ours) is_all_equal(peer$edges$au, ours$edges$au)
)

# The null covariances differ, so the cluster index and the verdict are compared.
speed_case(
  "split", "Split test, 100 x 2,000, 1,000 simulations",
  against = "sigclust", target = 50,
  data = function() {
    matrix(stats::rnorm(2e5), 100) + outer(rep(0:1, 50), rep(c(1.5, 0), c(200, 1800)))
  },
  peer = function(x) sigclust::sigclust(x, nsim = 1000),
  ours = function(x) test_split(x),
  agree = function(peer, ours) {
    is_all_equal(peer@xcindex, ours$splits$cluster_index) &&
      (peer@pval <= 0.05) == (ours$p_value <= 0.05)
  }
)

scale_case(
  "consensus-labels",
  "Consensus k-means with labels, 200,000 x 20, k = 2:6, 50 resamples",
  limit_gb = 1, rows = 200000,
  data = function(rows) overlapping_groups(rows, 20),
  ours = function(x) {
    cluster_labels(consensus_cluster(x, k = 2:6, reps = 50, nstart = 1), 5)
  }
)
