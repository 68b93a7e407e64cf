# Migrations of mixtures and their tests from format 1.

#' @export
migrate_format_1.steady_gmm <- function(result) {
  result <- NextMethod()
  result$fits$completed <- rep(result$settings$nstart, length(result$fits$status))
  is_selected <- list_candidates(result$settings)$G == result$G &
    result$fits$loglik == result$loglik & result$fits$df == result$df
  result$candidate <- which(is_selected)[[1]]
  result
}

# `p.refit`, where format 1 gave it, was the p-value that decided `k`.
#' @export
migrate_format_1.steady_lrt <- function(result) {
  result <- NextMethod()
  result$p.value <- pmax(result$p.value, result[["p.refit"]] %||% NA, na.rm = TRUE)
  result
}
