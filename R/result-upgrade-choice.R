#' @export
migrate_format_1.steady_k_choice <- function(result) {
  result <- NextMethod()
  result$evidence <- if (result$search$count > 1) "separated" else "none"
  result
}
