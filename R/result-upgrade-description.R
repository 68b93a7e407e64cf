# Format 1 had no totals, contrasts or permutation tests. The totals are rebuilt from the
# clusters' own figures.
#' @export
migrate_format_1.steady_description <- function(result) {
  result <- NextMethod()
  features <- colnames(result$means)
  pool_rows <- function(rows, means, sds) {
    centre <- sum(rows * means, na.rm = TRUE) / sum(rows)
    squares <- sum((rows - 1) * sds^2, rows * (means - centre)^2, na.rm = TRUE)
    list(n = sum(rows), mean = centre, sd = sqrt(divide_or_na(squares, sum(rows) - 1)))
  }
  profiles <- split(result$profiles, factor(result$profiles$feature, features))
  result$overall <- data.frame(
    feature = features, variable = features, level = NA_character_,
    stack_columns(lapply(profiles, function(rows) pool_rows(rows$n, rows$mean, rows$sd))),
    is_model_estimate = FALSE
  )
  if (!is.null(result[["tests"]])) {
    result$tests$p_textbook <- result$tests$p_value
    result$tests$permutations <- 0L
  }
  outcomes <- result[["outcomes"]]
  if (!is.null(outcomes)) {
    result$outcomes$sd <- NA_real_
    groups <- (seq_len(nrow(outcomes)) - 1) %/% nlevels(outcomes$cluster)
    totals <- lapply(split(outcomes, groups), function(rows) {
      list(
        outcome = rows$outcome[[1]], level = rows$level[[1]], n = sum(rows$n),
        estimate = pool_rows(rows$n, rows$uncorrected, 0)$mean, sd = NA_real_,
        may_be_codes = FALSE
      )
    })
    result$totals <- list2DF(stack_columns(totals))
  }
  result$is_latent <- !is.null(result[["classification"]])
  result$is_weighted <- FALSE
  result
}
