# Format 1 had no selection options, and stored `ties` only if it was not "reached".
#' @export
migrate_format_1.steady_hdbscan <- function(result) {
  result <- NextMethod()
  result[c("ties", "cluster_selection_epsilon", "allow_single_cluster")] <-
    list(result[["ties"]] %||% "reached", 0, FALSE)
  result
}
