# Tests of branches, splits and a consensus.

wide_task(
  "bootstrap_branches", 30,
  function(x, k) {
    pvclust::pvclust(t(x), method.dist = "euclidean", nboot = 10, quiet = TRUE)
  },
  function(x, k) bootstrap_branches(x, metric = "euclidean", reps = 10),
  function(peer, ours) is_all_equal(peer$hclust$height, ours$height)
)

wide_task(
  "test_split", 100,
  function(x, labels) sigclust::sigclust(as.matrix(x), 100, labflag = 1, label = labels),
  function(x, labels) test_split(x, labels, reps = 100),
  function(peer, ours) is_all_equal(peer@xcindex, ours$splits$cluster_index),
  given = function(x, k) unname(fit_kmeans(x, 2)$cluster)
)

wide_task(
  "test_consensus", 150, NULL, function(x, fit) test_consensus(fit, x, reps = 5), NULL,
  given = function(x, k) consensus_cluster(x, k = 2:4, reps = 20, nstart = 1)
)
