# Every function that takes data, as a call on `x` with small settings. Adding a line here
# puts a function under the whole contract suite.

make_alternating_labels <- function(x) {
  rep_len(1:2, attr(x, "Size", exact = TRUE) %||% NROW(x))
}

make_any_tree <- function(x) {
  hclust(dist(seq_len(max(2, length(make_alternating_labels(x))))^2))
}

contract_calls <- alist(
  prepare_features = prepare_features(x),
  fit_pca = fit_pca(x),
  pairwise_distances = pairwise_distances(x),
  fit_kmeans = fit_kmeans(x, centers = 3, nstart = 3),
  fit_hclust = fit_hclust(x),
  fit_gmm = fit_gmm(x, G = 1:3),
  fit_dbscan = fit_dbscan(x, eps = 20),
  fit_hdbscan = fit_hdbscan(x, minPts = 5),
  fit_pam = fit_pam(x, k = 3),
  build_neighbour_graph = build_neighbour_graph(x, neighbours = 5),
  fit_leiden = fit_leiden(x),
  fit_spectral = fit_spectral(x, k = 3),
  find_markers = find_markers(make_alternating_labels(x), x),
  knn_distances = knn_distances(x, k = 2),
  tune_dbscan = tune_dbscan(x),
  silhouette_widths = silhouette_widths(make_alternating_labels(x), x),
  cophenetic_correlation = cophenetic_correlation(make_any_tree(x), x),
  cluster_quality = cluster_quality(make_alternating_labels(x), x),
  gap_statistic = gap_statistic(x, k = 1:3, reps = 3),
  consensus_cluster = consensus_cluster(x, k = 2:3, reps = 12),
  bootstrap_stability = bootstrap_stability(x, k = 3, reps = 4),
  subsample_stability = subsample_stability(x, k = 2:3, reps = 4),
  bootstrap_lrt = bootstrap_lrt(
    x, if (NCOL(x) == 1) "E" else "EEE", reps = 4, maxG = 1, nstart = 3
  ),
  fit_auto = fit_auto(x, k = 3),
  choose_k = choose_k(x, k = 1:4, reps = 2),
  compare_clusterings = compare_clusterings(x, one = make_alternating_labels(x)),
  describe_clusters = describe_clusters(make_alternating_labels(x), x),
  assign_clusters = assign_clusters(
    make_alternating_labels(x), x, x, metric = "euclidean"
  ),
  find_clusters = find_clusters(x, k = 1:4, reps = 5),
  bootstrap_branches = bootstrap_branches(
    x, metric = "euclidean", reps = 3, scales = 2:4
  ),
  test_split = test_split(x, reps = 4),
  plot_clusters = plot_clusters(make_alternating_labels(x), x),
  plot_heatmap = plot_heatmap(x)
)

# The functions of categorical items, which run on make_contract_items().
item_contract_calls <- alist(fit_lca = fit_lca(x, G = 1:3, nstart = 3))

# Options that take another path through the core. They accept other data than the calls
# above, so only the tests of forms, degenerate data and threads run them.
contract_options <- alist(
  gower = fit_pam(x, 3, "gower"),
  weighted_kmeans = fit_kmeans(x, 3, nstart = 3, weights = seq_len(NROW(x)) %% 4),
  sampled = fit_pam(x, 3, variant = "sampled"),
  starts = fit_gmm(x, 3, variances = "varying", covariances = "zero", nstart = 3),
  prior = fit_gmm(x, 2, prior = TRUE),
  fiml = fit_gmm(x, 2, na = "fiml"),
  intervals = confint(fit_gmm(x, 2, variances = "equal", nstart = 3), reps = 9),
  tied = fit_gmm(x, 2, variances = "equal", covariances = "varying", nstart = 2),
  outcomes = describe_clusters(
    fit_gmm(x, 2, variances = "equal", nstart = 3), x,
    data.frame(score = sqrt(seq_len(NROW(x))), time = survival::Surv(seq_len(NROW(x))))
  ),
  weighted = describe_clusters(
    make_alternating_labels(x), x, list(odd = seq_len(NROW(x)) %% 3 == 0),
    weights = sqrt(seq_len(NROW(x)))
  ),
  membership = fit_membership_model(
    fit_gmm(x, 2, variances = "equal", covariances = "zero"), ~age,
    data.frame(age = sin(seq_len(NROW(x))))
  ),
  container = prepare_features(
    SummarizedExperiment::SummarizedExperiment(t(as_features(x)))
  ),
  adjusted = prepare_features(
    x, transform = "asinh", top = 2, top_by = "trend",
    adjust_for = make_alternating_labels(x), features = seq_len(NCOL(x))
  ),
  robust = prepare_features(x, top = 2, top_by = "mad", center = "median")
)

if (!nzchar(system.file(package = "SummarizedExperiment"))) {
  contract_options$container <- NULL
}

# Three clear groups in whole numbers, which every kind of column can hold exactly.
make_contract_data <- function() {
  withr::local_seed(3)
  centres <- cbind(a = c(0, 80, 0), b = c(0, 0, 160), c = c(40, 0, 0))
  round(centres[rep(1:3, each = 20), ] + rnorm(180, 200, 10))
}

# The same three groups, as six items with two or three levels.
make_contract_items <- function() {
  withr::local_seed(3)
  patterns <- cbind(1:3, c(1, 1, 2), c(2, 1, 1))
  answers <- patterns[rep(1:3, each = 20), c(1:3, 1:3)]
  colnames(answers) <- letters[1:6]
  replace(answers, sample(360, 36), 1:2)
}

make_call_data <- function(name) {
  takes_items <- name %in% names(item_contract_calls)
  if (takes_items) make_contract_items() else make_contract_data()
}

# The result of a call, or the package's own error. Any other error or warning is a fault.
try_call <- function(call, x) {
  withr::local_seed(1)
  make_muffler <- function(restart) function(condition) invokeRestart(restart)
  tryCatch(
    withCallingHandlers(
      eval(call, list(x = x), environment(try_call)),
      steadyclust_warning = make_muffler("muffleWarning"),
      message = make_muffler("muffleMessage"),
      warning = function(w) stop("Unclassed warning: ", conditionMessage(w))
    ),
    steadyclust_error = identity,
    error = function(e) stop(deparse1(call), " failed: ", conditionMessage(e))
  )
}

is_refusal <- function(result) inherits(result, "steadyclust_error")

# All the numbers in a result, without its names and other text.
extract_numbers <- function(result) {
  if (inherits(result, "ggplot")) result <- ggplot2::layer_data(result)
  if (is.list(result)) {
    return(unlist(lapply(unname(unclass(result)), extract_numbers)))
  }
  if (typeof(result) %in% c("double", "integer")) as.double(unclass(result))
}

# The types of everything that an object holds, its attributes included.
collect_types <- function(object) {
  parts <- c(if (is.list(object)) unclass(object), attributes(object))
  parts <- parts[!names(parts) %in% c("names", "class")]
  unique(c(typeof(object), unlist(lapply(parts, collect_types), use.names = FALSE)))
}

get_contract_results <- local({
  results <- NULL
  function() {
    results <<- results %||% c(
      lapply(contract_calls, try_call, make_contract_data()),
      lapply(item_contract_calls, try_call, make_contract_items())
    )
  }
})
