# Saves results under the installed package's format version, with what they print, label
# and predict, for later releases to be tested against.
# Usage: Rscript tools/save-results.R

library(steadyclust)
helpers <- new.env(parent = asNamespace("steadyclust"))
invisible(testthat::source_test_helpers("tests/testthat", helpers))

save_fixture <- function(fixture, suffix = "") {
  version <- steadyclust:::format_version
  file <- sprintf("tests/testthat/saved/format-%d%s.rds", version, suffix)
  if (file.exists(file)) {
    message(file, " exists, and a fixture is never rewritten.")
  } else {
    saveRDS(fixture, file, compress = "xz")
  }
}

# One result of every class, on plain data.
results <- helpers$get_contract_results()
results <- results[!startsWith(names(results), "plot_")]
fits <- c(
  "fit_kmeans", "fit_gmm", "fit_dbscan", "fit_hdbscan", "fit_pam", "find_clusters"
)
labelled <- c(fits, "fit_hclust", "consensus_cluster", "choose_k", "fit_lca")
newdata <- helpers$make_contract_data()[c(1, 21, 41), ] + 0.5
new_items <- replace(helpers$make_contract_items()[c(1, 21, 41), ], 1, NA)
save_fixture(list(
  results = results, labels = lapply(results[labelled], cluster_labels, 3),
  newdata = newdata, new_items = new_items,
  predictions = c(
    lapply(results[c(fits, "fit_pca")], predict, newdata),
    lapply(results["fit_lca"], predict, new_items)
  )
))

# One result of every kind of preprocessing.
save_fixture(helpers$make_preprocessing_cases(), "-preprocessing")
