# The tests of the number of classes, for the studies of mixtures and of latent classes.

# The p-values of the larger model of `fit` against the smaller. A bootstrap test of 19
# samples rejects at 5% only if no sample reaches the observed ratio, so the samples are
# drawn in stages, and the first that does ends the test with a p-value of 1.
run_ratio_tests <- function(fit) {
  table <- fit_table(fit, vlmr = TRUE)
  bootstrap_p <- 1 / 20
  for (reps in c(1, 2, 4, 12)) {
    p_value <- utils::tail(fit_table(fit, lrt = TRUE, reps = reps)$lrt_p, 1)
    if (!isTRUE(p_value <= 1 / (reps + 1))) {
      bootstrap_p <- if (is.na(p_value)) NA else 1
      break
    }
  }
  list(p_values = c(
    bootstrap = bootstrap_p, VLMR = utils::tail(table$vlmr_p, 1),
    `adjusted LMR` = utils::tail(table$almr_p, 1)
  ))
}
