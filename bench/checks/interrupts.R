# Sends Ctrl-C to each long function at three points of its work. Prints
# the longest that it took to stop, the memory that the last two calls left allocated, and
# whether the next call works. The first call may load code and grow R's heap for good.
#
#   Rscript bench/checks/interrupts.R [REGEX]

calls <- alist(
  pairwise_distances(x[1:9000, ], "minkowski", 3), fit_pca(wide), fit_kmeans(x, 50),
  fit_hclust(x, "ward.D2"), fit_hclust(x, "single"), fit_hclust(x[1:20000, ], "average"),
  fit_pam(x[1:9000, ], 50), fit_gmm(x), fit_dbscan(x, 1.5), fit_hdbscan(x, 10),
  knn_distances(x, 4), tune_dbscan(x), silhouette_widths(attr(x, "group"), x),
  cluster_quality(attr(x, "group"), x), gap_statistic(x), gap_statistic(wide),
  consensus_cluster(x[1:20000, ]), bootstrap_stability(x, k = 5), subsample_stability(x),
  bootstrap_lrt(x[1:20000, ], "VVV"), choose_k(x), find_clusters(x),
  fit_gmm(wide[1:1999, 1:2500]), fit_leiden(x), fit_spectral(x, 20),
  gap_statistic(wide[1:1999, 1:2500], fit_pam, metric = "manhattan"),
  fit_pam(x, 10, variant = "sampled", nstart = 30000), fit_lca(1 * (x > 0)),
  bootstrap_branches(wide[1:500, ]), test_split(wide), fit_pca(sparse, rank. = 50),
  print(plot_clusters(rep(attr(x, "group"), 5), x[rep(seq_len(nrow(x)), 5), 1:2]))
)
calls <- calls[grepl(c(commandArgs(TRUE), "")[[1]], vapply(calls, deparse1, ""))]

session <- callr::r_session$new()
invisible(session$run(function() {
  library(steadyclust)
  # Resident memory also counts what is free but not yet given back to the system.
  Rcpp::cppFunction(
    "double allocated_bytes() { return mallinfo2().uordblks + mallinfo2().hblkhd; }",
    includes = "#include <malloc.h>", env = globalenv()
  )
  source("bench/data.R")
  x <<- overlapping_groups(2e5, 30)
  wide <<- overlapping_groups(3000, 5000)
  sparse <<- Matrix::rsparsematrix(50000, 5000, 0.02)
  grDevices::png(tempfile())
  NULL
}))

run_until_interrupted <- function(call) {
  get_allocated_mb <- function() {
    gc()
    allocated_bytes() / 1e6
  }
  before <- get_allocated_mb()
  stopped <- tryCatch(
    {
      eval(call, globalenv())
      NULL
    },
    interrupt = function(condition) Sys.time()
  )
  list(
    stopped = stopped, leaked_mb = get_allocated_mb() - before,
    works = identical(c(pairwise_distances(x[1:500, ])), c(dist(x[1:500, ])))
  )
}

measure_interrupt <- function(delay_ms, call) {
  session$call(run_until_interrupted, list(call))
  if (session$poll_process(delay_ms) == "ready") {
    session$read()
    return(c(seconds = NA, leaked_mb = NA, works = NA))
  }
  sent <- Sys.time()
  session$interrupt()
  session$poll_process(-1)
  result <- session$read()$result
  # A call that never saw the interrupt took until its end.
  stopped <- if (is.null(result$stopped)) Sys.time() else result$stopped
  c(
    seconds = as.double(stopped - sent, units = "secs"),
    leaked_mb = c(result$leaked_mb, NA)[[1]], works = c(result$works, NA)[[1]]
  )
}

for (call in calls) {
  runs <- vapply(c(1200, 500, 3000), measure_interrupt, numeric(3), call)
  cat(sprintf(
    "%-52s %5.2f s %6.1f MB %s\n", strtrim(deparse1(call), 52),
    max(runs["seconds", ], 0, na.rm = TRUE), sum(runs["leaked_mb", -1], na.rm = TRUE),
    all(runs["works", ] == 1, na.rm = TRUE)
  ))
}
