# The contract of test-contract-data.R and test-results.R, for categorical items.

fit_items <- function(x) try_call(item_contract_calls$fit_lca, x)

expect_items_refused <- function(x, pattern) {
  result <- fit_items(x)
  expect_true(is_refusal(result), info = pattern)
  expect_match(gsub("\\s+", " ", conditionMessage(result)), pattern)
}

test_that("what is not a table of items is refused", {
  x <- make_contract_items()
  frame <- as.data.frame(x)
  expect_items_refused(x[0, ], "row")
  expect_items_refused(frame[0], "column")
  for (invalid in list(NULL, mean, list(1, "a"), array(1, c(3, 3, 3)), letters, 1i)) {
    expect_items_refused(invalid, "`x`")
  }
  expect_items_refused(dist(x), "dist")
  expect_items_refused(transform(frame, b = I(as.list(b))), '"b"')
  expect_items_refused(transform(frame, b = replace(b, 7, Inf)), '"b"')
})

test_that("every form of a table of items gives the same classes", {
  skip_if_not_installed("data.table")
  skip_if_not_installed("haven")
  x <- make_contract_items()
  frame <- as.data.frame(x)
  convert_columns <- function(convert) replace(frame, TRUE, lapply(frame, convert))
  forms <- list(
    integer = array(as.integer(x), dim(x), dimnames(x)), frame = frame,
    text = array(letters[x], dim(x), dimnames(x)), factor = convert_columns(factor),
    ordered = convert_columns(ordered), tibble = tibble::as_tibble(frame),
    data.table = data.table::as.data.table(frame), blank = cbind(frame, empty = NA),
    labelled = convert_columns(function(column) {
      haven::labelled_spss(column, c(z = 1, y = 2, x = 3, refused = -99), na_values = -99)
    }),
    odd_names = stats::setNames(frame, c("{stop('a')}", "<b> \u00e9 %s", "`c` \\", 4:6))
  )
  expected <- get_contract_results()$fit_lca
  expect_identical(expected$G, 3L)
  for (form in names(forms)) {
    fit <- fit_items(forms[[form]])
    expect_identical(unname(fit$z), unname(expected$z), info = form)
    expect_output(print(summary(fit)), "Item probabilities", info = form)
  }
})

test_that("degenerate items give a printable result or a classed error", {
  x <- make_contract_items()
  cases <- list(
    one_row = x[1, , drop = FALSE], two_rows = x[c(1, 41), ], one_column = x[, 1],
    constant = x * 0, three_patterns = x[rep(c(1, 21, 41), 20), ], wide = t(x),
    huge = x * 1e300, same_names = `colnames<-`(x, c("a", "a", "", 4:6))
  )
  for (case in names(cases)) {
    result <- fit_items(cases[[case]])
    shown <- if (is_refusal(result)) conditionMessage(result) else summary(result)
    expect_output(print(shown), info = case)
  }
})

test_that("a latent class fit is plain data, and the same on any number of threads", {
  fit <- get_contract_results()$fit_lca
  x <- make_contract_items()
  expect_false(any(collect_types(fit) %in% c("externalptr", "environment", "closure")))
  expect_identical(with_threads(3, expect_silent(fit_items(x))), fit)
  expect_identical(predict(fit, x[, 6:1]), predict(fit, x))
  expect_refused(predict(fit, x[, -2]), "columns", '"b"')
})
