wide_task(
  "prepare_features",
  10000, function(x, k) scale(x), function(x, k) prepare_features(x),
  have_equal_values
)

wide_task(
  "prepare_features (container, MAD, median)",
  1000,
  function(x, container) {
    genes <- SummarizedExperiment::assay(container)
    genes <- genes[utils::head(order(-apply(genes, 1, mad)), 500), , drop = FALSE]
    t(genes - apply(genes, 1, median))
  },
  function(x, container) {
    prepare_features(
      container,
      top = 500, top_by = "mad", center = "median", scale = FALSE
    )
  },
  have_equal_values,
  given = function(x, k) SummarizedExperiment::SummarizedExperiment(t(x))
)

wide_task(
  "fit_pca",
  10000, function(x, k) prcomp(x, scale. = TRUE),
  function(x, k) fit_pca(x, scale. = TRUE), compare_fields("sdev")
)

wide_task(
  "predict (PCA)",
  10000, function(x, fits) predict(fits$peer, x), function(x, fits) predict(fits$ours, x),
  function(peer, ours) is_all_equal(abs(peer), abs(ours)),
  given = function(x, k) {
    list(peer = prcomp(x, rank. = 5), ours = fit_pca(x, rank. = 5))
  }
)

wide_task(
  "pairwise_distances",
  1000, function(x, k) dist(x), function(x, k) pairwise_distances(x),
  function(peer, ours) identical(c(peer), c(ours))
)

lapply(c("manhattan", "canberra", "binary", "minkowski"), function(method) {
  wide_task(
    sprintf("pairwise_distances (%s)", sub("minkowski", "minkowski, p = 3", method)),
    1000, function(x, k) dist(x, method, p = 3),
    function(x, k) pairwise_distances(x, method, p = 3),
    function(peer, ours) identical(c(peer), c(ours))
  )
})

lapply(c("pearson", "spearman"), function(method) {
  wide_task(
    sprintf("pairwise_distances (%s)", method),
    1000, function(x, k) as.dist(1 - cor(t(x), method = method)),
    function(x, k) pairwise_distances(x, method), have_equal_values
  )
})

wide_task(
  "pairwise_distances (Gower)",
  500, function(x, k) cluster::daisy(x, "gower"),
  function(x, k) pairwise_distances(x, "gower"),
  have_equal_values
)
