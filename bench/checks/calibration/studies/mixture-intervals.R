# The coverage of confint() for Gaussian mixtures.

cover_parameters <- function(row_count, small_share, missing_rate, ...) {
  class <- 1 + (runif(row_count) < small_share)
  means <- rbind(c(0, 0), c(4, 3))
  x <- means[class, ] + rnorm(2 * row_count)
  x[runif(row_count) < missing_rate, 2] <- NA
  fit <- fit_gmm(x, 2, ..., na = "fiml")
  intervals <- confint(fit, reps = 299)
  order <- rank(fit$parameters$mean[1, ])
  truth <- c(t(means[order, ]), c(1 - small_share, small_share)[order])
  is_covered <- intervals$lower <= truth & truth <= intervals$upper
  list(covered = list(means = is_covered[1:4], weight = is_covered[[5]]))
}

list(
  title = "Intervals of a Gaussian mixture",
  method = paste(
    "Each set has two classes with unit variances, whose means are 5 apart in two",
    "columns.",
    "`confint()` has 299 resamples. Coverage is pooled over the four means. The design",
    "with missing values has 10 starts, which is enough for these classes."
  ),
  designs = list(
    define_design("VVV, 400 rows, a class of 40%", function(effect) {
      cover_parameters(400, 0.4, 0, modelNames = "VVV")
    }),
    define_design("EEI, 400 rows, a class of 15%, 10% missing", function(effect) {
      cover_parameters(400, 0.15, 0.2, variances = "equal", nstart = 10)
    })
  )
)
