# PYTHON=path/to/python Rscript bench/other-tools.R [--dry]
# Times scikit-learn and SciPy on the speed cases' data, beside the package at each
# instruction set that this machine has.

source("bench/cases.R")

format_python_kmeans <- function(k, starts) {
  sprintf("cluster.KMeans(%d, init='random', n_init=%d, max_iter=100).fit(x)", k, starts)
}

new_python_tool <- function(tool, call) as.list(environment())

python_tools <- list(
  `distances-tall` = new_python_tool("SciPy `pdist`", "distance.pdist(x)"),
  `distances-wide` = new_python_tool(
    "`euclidean_distances` (inexact)", "metrics.euclidean_distances(x)"
  ),
  `pca-wide` = new_python_tool(
    "`PCA` (randomised)", "decomposition.PCA(50).fit_transform(preprocessing.scale(x))"
  ),
  `kmeans-small` = new_python_tool("`KMeans` (Lloyd)", format_python_kmeans(5, 25)),
  `kmeans-tall` = new_python_tool("`KMeans` (Lloyd)", format_python_kmeans(10, 5)),
  `kmeans-wide` = new_python_tool("`KMeans` (Lloyd)", format_python_kmeans(5, 5)),
  `kmeans-lloyd` = new_python_tool("`KMeans`", format_python_kmeans(50, 1)),
  `tree-ward-data` = new_python_tool("SciPy `linkage`", "hierarchy.linkage(x, 'ward')"),
  silhouette = new_python_tool(
    "`silhouette_samples`", "metrics.silhouette_samples(x, np.arange(len(x)) % 5)"
  ),
  `dbscan-2` = new_python_tool("`DBSCAN`", "cluster.DBSCAN(eps, n_jobs=-1).fit(x)"),
  `dbscan-50` = new_python_tool("`DBSCAN`", "cluster.DBSCAN(eps, n_jobs=-1).fit(x)"),
  `knn-distances` = new_python_tool(
    "`NearestNeighbors`",
    "neighbors.NearestNeighbors(n_neighbors=4, n_jobs=-1).fit(x).kneighbors()"
  ),
  `hdbscan-2` = new_python_tool("`HDBSCAN`", "cluster.HDBSCAN(10, n_jobs=-1).fit(x)")
)

time_python_call <- function(given, call) {
  x <- if (is.list(given)) given$x else given
  file <- withr::local_tempfile()
  writeBin(c(x), file)
  arguments <- c(file, nrow(x), if (is.list(given)) given$eps else 0, call)
  python <- Sys.getenv("PYTHON", "python3")
  as.double(system2(python, shQuote(c("bench/other-tools.py", arguments)), stdout = TRUE))
}

# The instruction set is chosen at load, so each has a process of its own.
time_package <- function(level, names) {
  callr::r(function(names) {
    source("bench/cases.R")
    vapply(speed_cases[names], function(case) {
      given <- case$data()
      median(replicate(3, time_call(case$ours, given)$seconds))
    }, 0)
  }, list(names), env = c(STEADYCLUST_SIMD = level))
}

levels <- get_simd_levels()
ours <- sapply(levels, time_package, names(python_tools))

rows <- vapply(names(python_tools), function(name) {
  tool <- python_tools[[name]]
  tool_seconds <- time_python_call(speed_cases[[name]]$data(), tool$call)
  best <- ours[name, length(levels)]
  table_row(
    speed_cases[[name]]$title, vapply(ours[name, ], show_number, ""),
    tool$tool, show_number(tool_seconds), show_ratio(tool_seconds / best)
  )
}, "")
text <- c(table_head("work", paste0(levels, ", s"), "other tool", "its s", "ratio"), rows)
writeLines(text)
if (!"--dry" %in% commandArgs()) write_section("other-tools", text)
