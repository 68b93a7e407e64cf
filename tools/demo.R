# The main job on two expression data sets: each result, and its time beside the
# reference's. It stops if an answer differs, and says which comparisons it left out
# because the reference package is not installed.

library(steadyclust)

# The value of `code`, and its median time in three runs from the generator's `state`.
time_code <- function(code, frame, state) {
  force(state)
  value <- NULL
  seconds <- vapply(1:3, function(run) {
    assign(".Random.seed", state, globalenv())
    start <- Sys.time()
    value <<- eval(code, frame)
    as.double(Sys.time() - start, units = "secs")
  }, 0)
  list(value = value, seconds = median(seconds))
}

# Runs both sides from one seed, prints `format_result` of our result, and returns that
# result. `get_compared` extracts the values that must be equal.
run_step <- function(title, code, reference, get_compared, format_result, seed = NULL,
                     package = "stats") {
  if (!is.null(seed)) set.seed(seed)
  state <- .Random.seed
  actual <- time_code(substitute(code), parent.frame(), state)
  comparison <- paste("not compared: the", package, "package is not installed")
  if (requireNamespace(package, quietly = TRUE)) {
    expected <- time_code(substitute(reference), parent.frame(), state)
    # OpenBLAS's threads spin for a moment after a call, and would slow the next step.
    Sys.sleep(0.2)
    is_equal <- all.equal(
      get_compared(expected$value), get_compared(actual$value),
      tolerance = 1e-8, check.attributes = FALSE
    )
    if (!isTRUE(is_equal)) stop(title, " differs from its reference: ", is_equal)
    comparison <- sprintf(
      "reference %7.1f ms (%.1fx), same answer",
      1000 * expected$seconds, expected$seconds / actual$seconds
    )
  }
  cat(sprintf(
    "%-26s %7.1f ms, %s\n    %s\n",
    title, 1000 * actual$seconds, comparison, format_result(actual$value)
  ))
  actual$value
}

format_scores <- function(labels, x, truth, noise = NULL) {
  sprintf(
    "sizes %s; silhouette %.4f; ARI with the known types %.4f",
    toString(tabulate(labels)), cluster_quality(labels, x, noise = noise)$silhouette,
    cluster_agreement(labels, truth, noise = noise)$ari
  )
}

run_pca <- function(expression, rank) {
  pca <- run_step(
    "PCA", fit_pca(expression, scale. = TRUE, rank. = rank),
    prcomp(expression, scale. = TRUE, rank. = rank), function(pca) abs(pca$x),
    function(pca) {
      share <- 100 * pca$sdev^2 / sum(pca$sdev^2)
      sprintf("PC1 %.1f%%, PC2 %.1f%%; %d components kept", share[[1]], share[[2]], rank)
    },
    seed = 1
  )
  pca$x
}

run_kmeans <- function(x, truth) {
  for (k in c(2, 5)) {
    fit <- run_step(
      paste("k-means, k =", k), fit_kmeans(x, k), kmeans(x, k, 100, 25),
      function(fit) fit$cluster, function(fit) format_scores(fit$cluster, x, truth),
      seed = if (k == 2) 5381
    )
  }
  run_step(
    "Silhouettes, k = 5", silhouette_widths(fit, x),
    cluster::silhouette(fit$cluster, dist(x)), function(widths) widths[, 3],
    function(widths) paste(sum(widths[, 3] < 0), "rows lie nearer to another cluster"),
    package = "cluster"
  )
}

run_hclust <- function(x, truth) {
  for (method in c("single", "complete", "average", "ward.D2")) {
    tree <- run_step(
      paste("Tree,", method), fit_hclust(x, method), hclust(dist(x), method),
      function(tree) tree[c("merge", "height", "order")],
      function(tree) {
        sprintf("cophenetic correlation %.4f", cophenetic_correlation(tree, x))
      }
    )
  }
  labels <- as.integer(cluster_labels(tree, 5))
  cat("    cut at 5:", format_scores(labels, x, truth), "\n")
}

run_dbscan <- function(x, truth) {
  eps <- round(quantile(as.double(knn_distances(x, 4)), 0.1, names = FALSE))
  run_step(
    paste("DBSCAN, eps =", eps), fit_dbscan(x, eps), dbscan::dbscan(x, eps),
    function(fit) fit$cluster,
    function(fit) {
      scores <- if (max(fit$cluster) > 1) format_scores(fit$cluster, x, truth, noise = 0)
      paste(c(paste(sum(fit$cluster == 0), "noise"), scores), collapse = "; without it, ")
    },
    package = "dbscan"
  )
}

analyse_expression <- function(title, expression, truth, rank) {
  cat("\n==", title, paste0("(", nrow(expression), " x ", ncol(expression), ")\n"))
  x <- run_pca(expression, rank)
  run_kmeans(x, truth)
  run_hclust(x, truth)
  run_dbscan(x, truth)
  invisible(expression)
}

nci60 <- example_data("nci60")
has_type <- !is.na(nci60$metadata$type)
expression <- analyse_expression(
  "NCI60", nci60$expression[has_type, ], nci60$metadata$type[has_type], 15
)

tcga <- tryCatch(example_data("tcga_brca_subset"), steadyclust_error = function(error) {
  cat("\nThe TCGA cohort is left out.", conditionMessage(error), sep = "\n")
})
if (!is.null(tcga)) {
  expression <- analyse_expression(
    "TCGA breast cancer", tcga$expression, tcga$metadata$subtype, 50
  )
}

cat("\n== The whole analysis in one call\n")
set.seed(1)
result <- find_clusters(expression)
print(result)
if (requireNamespace("rmarkdown", quietly = TRUE) && rmarkdown::pandoc_available("2.0")) {
  dir.create("build", showWarnings = FALSE)
  write_report(result, "build/demo-report.html")
  cat("\nThe report is in build/demo-report.html\n")
} else {
  cat("\nThe report is left out: it needs rmarkdown and pandoc.\n")
}
