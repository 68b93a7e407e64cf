# Fits with both packages from one seed and expects the same result and generator state.
# Returns FALSE, having checked nothing, where the reference abandons a start.
expect_same_kmeans <- function(x, centers, seed, nstart = 1, iter.max = 100, ...) {
  # Arguments that draw random numbers must do so before the seed is set.
  list(x, centers, nstart, iter.max, ...)
  is_abandoned <- FALSE
  withr::local_seed(seed)
  expected <- withCallingHandlers(
    stats::kmeans(x, centers, iter.max, nstart, ...),
    warning = function(w) {
      is_abandoned <<- is_abandoned || grepl("Quick-TRANSfer", conditionMessage(w))
      invokeRestart("muffleWarning")
    }
  )
  if (is_abandoned) {
    return(invisible(FALSE))
  }
  expected_state <- .Random.seed
  set.seed(seed)
  actual <- suppressWarnings(fit_kmeans(x, centers, iter.max, nstart, ...))
  exact <- c("cluster", "centers", "size", "iter", "ifault")
  close <- c("totss", "withinss", "tot.withinss")
  differing_fields <- c(
    exact[!mapply(identical, actual[exact], expected[exact])],
    close[!mapply(
      function(a, b) all(abs(a - b) <= 1e-8 * abs(b)), actual[close], expected[close]
    )],
    if (!identical(.Random.seed, expected_state)) "generator"
  )
  testthat::expect(length(differing_fields) == 0, paste0(
    "Seed ", seed, ", ", NROW(x), " x ", NCOL(x), ", k = ", length(expected$size), ", ",
    actual$algorithm, ": differs in ", toString(differing_fields)
  ))
  invisible(TRUE)
}

# One of eight kinds of numerically difficult data, selected by `seed`.
make_degenerate_data <- function(seed, n, p) {
  withr::local_seed(seed)
  noise <- matrix(rnorm(n * p), n)
  switch(seed %% 8 + 1,
    make_blobs(n, p, 4, seed),
    make_likert(seed, n, p),
    scale(make_likert(seed, n, p)),
    make_blobs(n, p, 3, seed) + 1.7e9,
    matrix(runif(n * p), n) * 1e-60,
    round(noise, 1)[sample.int(n, replace = TRUE), , drop = FALSE],
    noise^5 * 1e40,
    noise + 1e7 * (seq_len(n) %% 2)
  )
}
