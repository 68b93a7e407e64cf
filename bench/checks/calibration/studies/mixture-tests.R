# The level of the tests of the number of components, with the default starts.

source("bench/checks/calibration/ratio-tests.R", local = TRUE)

# One column separates the classes, which have the `proportions` and are `gap` apart.
draw_profiles <- function(row_count, column_count, proportions, gap, missing_rate = 0) {
  class <- sample.int(length(proportions), row_count, TRUE, proportions)
  x <- matrix(rnorm(row_count * column_count), row_count)
  x[, 1] <- x[, 1] + gap * class
  replace(x, runif(length(x)) < missing_rate & col(x) > 1, NA)
}

test_components <- function(x, G, variances) {
  # Where every start of the larger mixture collapses, there is no test.
  fit <- tryCatch(
    fit_gmm(x, G, variances = variances, na = "fiml"),
    steadyclust_error_no_fit = function(error) NULL
  )
  if (is.null(fit)) {
    return(list())
  }
  run_ratio_tests(fit)
}

define_test_design <- function(label, simulate) {
  define_design(
    label, simulate, power_set_count = 50, unbounded = c("VLMR", "adjusted LMR")
  )
}

list(
  title = "Tests of the number of latent profiles",
  method = paste(
    "Each set is drawn from a Gaussian mixture with unit variances whose classes are 3.5",
    "standard deviations apart in one column, and is tested against one class more with",
    "the default starts. The bootstrap test, that of `bootstrap_lrt()` and",
    "`fit_table(lrt = TRUE)`, has 19 samples, at which a Monte Carlo test can be exact",
    "at 5%. Power is for 50 sets with that one class more. The Lo-Mendell-Rubin tests",
    "equal Mplus's, so their level is only reported."
  ),
  designs = list(
    define_test_design("VVI, 1 against 2, 96 rows of 2 columns", function(effect) {
      x <- draw_profiles(96, 2, if (effect) c(0.7, 0.3) else 1, 3.5)
      test_components(x, 2, "varying")
    }),
    define_test_design("EEI, 2 against 3, a class of 20%, 5% missing", function(effect) {
      x <- draw_profiles(96, 2, if (effect) c(0.5, 0.3, 0.2) else c(0.8, 0.2), 3.5, 0.1)
      test_components(x, 3, "equal")
    })
  )
)
