# Every verb, on every kind of result and every form of table, gives the fit's own answer
# or a classed error. Forms that a result can recognise must not be an error.

# Three groups that are clear only after scaling, since the widest column is noise.
make_verb_data <- function(seed, is_named) {
  withr::local_seed(seed)
  means <- cbind(a = c(0, 9, 0), b = c(0, 0, 9), c = 0, d = c(9, 0, 5))[rep(1:3, 12), ]
  x <- (means + rnorm(144, sd = 0.4)) * rep(c(0.1, 1, 50, 7), each = 36) + 200
  if (is_named) rownames(x) <- paste0("s", sample(36))
  x
}

make_verb_results <- function(x) {
  prepared <- prepare_features(x)
  find <- function(...) find_clusters(..., k = 3, reps = 2)
  list(
    raw = fit_pam(x, 3), scaled = fit_kmeans(scale(x), 3),
    mixture = fit_gmm(prepared, 3, "EEI"),
    density = fit_dbscan(prepared, 1.5, 3),
    scores = fit_kmeans(fit_pca(prepared, rank. = 3), 3),
    tree = relabel_clusters(fit_hclust(prepared, "ward.D2"), c(A = 2, B = 1, C = 3)),
    consensus = consensus_cluster(prepared, k = 3, reps = 15),
    bootstrap = bootstrap_stability(prepared, k = 3, reps = 2),
    analysis = find(x, FUN = fit_kmeans, components = 3)
  )
}

# Each form has the `data`, and the indices of the `rows` of `x` that it holds.
make_table_forms <- function(x) {
  order <- sample(36)
  frame <- as.data.frame(x)
  extra <- cbind(frame, segment = 100 * (1:36 %% 2), note = "text")
  forms <- list(
    raw = list(x, 1:36), prepared = list(prepare_features(x), 1:36),
    scaled = list(scale(x), 1:36), unmarked = list(scale(x)[order, ], order),
    reordered = list(frame[order, 4:1], order),
    arranged = list(tibble::as_tibble(frame[order, ]), order),
    subset = list(frame[order[1:20], ], order[1:20]), extra = list(extra, 1:36),
    transposed = list(t(x), 1:36),
    container = list(SummarizedExperiment::SummarizedExperiment(t(x[order, ])), order)
  )
  lapply(forms, stats::setNames, c("data", "rows"))
}

# Verbs that return one label per row of the table, and those that return one score.
label_verbs <- list(
  predict = function(fit, data) {
    labels <- predict(fit, data)
    if (is.list(labels)) labels$classification else labels
  },
  augment = function(fit, data) {
    added <- augment(fit, data)
    if (is_assay_container(added)) added <- get_sample_data(added)
    added[[intersect(c(".cluster", ".class"), names(added))]]
  },
  assign = function(fit, data) assign_clusters(fit, data, data)$.cluster,
  plot = function(fit, data) plot_clusters(fit, data)$data$cluster
)
score_verbs <- list(
  silhouette = function(fit, data) mean(silhouette_widths(fit, data)[, "sil_width"]),
  quality = function(fit, data) cluster_quality(fit, data)$wss,
  compare = function(fit, data) compare_clusterings(data, fit = fit)$silhouette,
  describe = function(fit, data) describe_clusters(fit, data)$means[, letters[1:4]],
  heatmap = function(fit, data) {
    cells <- plot_heatmap(data, fit)$data
    labels <- plot_clusters(fit, data)$data$cluster[cells$row[cells$feature == "a"]]
    length(rle(as.integer(labels))$lengths)
  }
)

test_that("every verb gives the fit's own answer or a classed error", {
  skip_if_not_installed("SummarizedExperiment")
  withr::local_seed(1)
  failures <- character()
  for (is_named in c(TRUE, FALSE)) {
    x <- make_verb_data(1 + is_named, is_named)
    results <- make_verb_results(x)
    forms <- make_table_forms(x)
    verbs <- c(label_verbs, score_verbs)
    grid <- expand.grid(
      verb = names(verbs), form = names(forms), result = names(results),
      stringsAsFactors = FALSE
    )
    # Plots are slow to build, and read tables as the other verbs do.
    is_skipped <- with(grid, {
      is_plotted <- !is_named & result %in% c("scaled", "tree", "analysis")
      (verb %in% c("plot", "heatmap") & !is_plotted) |
        (verb == "predict" & result %in% c("tree", "consensus", "bootstrap")) |
        (verb == "augment" & result == "tree") |
        (verb %in% c("assign", "describe") & result == "raw" & form == "unmarked")
    })
    grid <- grid[!is_skipped, ]
    is_right <- mapply(function(verb, form, result) {
      fit <- results[[result]]
      run_verb <- function(data) {
        suppressWarnings(suppressMessages(verbs[[verb]](fit, data)))
      }
      actual <- tryCatch(
        run_verb(forms[[form]]$data), steadyclust_error = function(error) NULL
      )
      if (is.null(actual)) {
        is_rescaled <- result == "raw" && form %in% c("prepared", "scaled", "unmarked")
        return(
          is_rescaled || (form == "subset" && !verb %in% c("predict", "augment", "plot"))
        )
      }
      if (verb %in% names(score_verbs)) {
        return(isTRUE(all.equal(actual, run_verb(x))))
      }
      expected <- as.character(cluster_labels(fit))[forms[[form]]$rows]
      is_centroid_rule <- verb == "assign" && result %in% c("raw", "density")
      is_unknown <- result == "raw" && form == "unmarked"
      is_centroid_rule || is_unknown || identical(as.character(actual), expected)
    }, grid$verb, grid$form, grid$result)
    failures <- c(
      failures, do.call(paste, c(grid[!is_right, ], is_named, recycle0 = TRUE))
    )
  }
  expect_identical(failures, character())
})
