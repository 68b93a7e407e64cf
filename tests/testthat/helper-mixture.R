read_latent_data <- function(file) {
  path <- file.path(Sys.getenv("STEADYCLUST_DATA"), "latent", file)
  testthat::skip_if_not(file.exists(path), "STEADYCLUST_DATA has no latent/ directory")
  utils::read.csv(path)
}

# The published Mplus figures of one analysis.
read_published <- function(example) {
  published <- read_latent_data("published.csv")
  published[published$example == example, ]
}

get_published <- function(published, quantity, G) {
  published$value[published$quantity == quantity & published$classes %in% G]
}

# The class counts whose fits Mplus reports without a warning.
list_trusted_counts <- function(published) {
  setdiff(published$classes, published$classes[startsWith(published$quantity, "warning")])
}

expect_within <- function(actual, expected, tolerance, label = NULL) {
  testthat::expect_identical(length(actual), length(expected), label = label)
  testthat::expect_lte(max(abs(actual - expected)), tolerance, label = label)
}

# Two classes of 60% and 40%, with binary items and one rating from 1 to 3.
make_answers <- function(row_count = 400, seed = 1) {
  withr::local_seed(seed)
  class <- 1 + (runif(row_count) < 0.4)
  answers <- as.data.frame(replicate(4, runif(row_count) < c(0.15, 0.8)[class]))
  answers$rating <- 1 + rbinom(row_count, 2, c(0.25, 0.7)[class])
  attr(answers, "true_class") <- class
  answers
}

# Evaluates `code` in a new R process that uses the instruction set `level`.
run_at_instruction_set <- function(level, code) {
  files <- c(withr::local_tempfile(fileext = ".R"), withr::local_tempfile())
  writeLines(
    c("library(steadyclust)", deparse(call("saveRDS", code, files[[2]]))), files[[1]]
  )
  withr::local_envvar(
    STEADYCLUST_SIMD = level, R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep)
  )
  system2(file.path(R.home("bin"), "Rscript"), shQuote(files[[1]]))
  readRDS(files[[2]])
}

expect_published_estimates <- function(fit, published, label) {
  rows <- published[published$classes == fit$G, ]
  estimates <- if (inherits(fit, "steady_lca")) tidy(fit) else tidy(fit, TRUE)
  proportions <- estimates$estimate[estimates$parameter == "proportion"]
  shares <- rows$value[rows$quantity == "share"]
  # For each published class, the class of the same size rank.
  classes <- order(-proportions)[rank(-shares)]
  expect_within(proportions[classes], shares, 0.005, label)
  levels <- estimates[["level"]] %||% NA
  keys <- paste0(
    "class ", match(as.integer(estimates$cluster), classes), ": ", estimates$feature,
    ifelse(is.na(levels), "", paste0("=", levels))
  )
  parameters <- c(prob = "probability", mean = "mean", variance = "variance")
  for (quantity in intersect(names(parameters), rows$quantity)) {
    expected <- rows[rows$quantity == quantity, ]
    ours <- estimates[match(
      paste(parameters[[quantity]], expected$label), paste(estimates$parameter, keys)
    ), ]
    expect_within(
      ours$estimate, expected$value, if (quantity == "prob") 0.005 else 0.05, label
    )
    # Mplus prints three decimals.
    errors <- rows$value[rows$quantity == paste0(quantity, "_se")]
    excess <- abs(ours$std.error - errors) - 0.1 * errors
    testthat::expect_lte(max(excess), 0.0005, label = label)
  }
}
