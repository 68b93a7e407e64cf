test_that("vectors, frames and scores give the matrix that they hold", {
  expect_identical(as_features(c(a = 1L, b = 3L)), cbind(c(a = 1, b = 3)))
  expect_identical(as_features(USArrests), as.matrix(USArrests))
  expect_identical(as_features(tibble::as_tibble(iris[1:4])), as.matrix(iris[1:4]))
  expect_identical(as_features(prcomp(USArrests)), prcomp(USArrests)$x)
  nested <- data.frame(a = 1:3, m = I(cbind(u = 4:6, v = 7:9)))
  expect_equal(unname(as_features(nested)), matrix(1:9, 3))
})

test_that("classed columns give their values and their missing values", {
  skip_if_not_installed("bit64")
  skip_if_not_installed("haven")
  frame <- data.frame(day = as.Date("1970-01-02") + 0:2, yes = c(TRUE, FALSE, TRUE))
  frame$big <- bit64::as.integer64(c(5, 6, 2^40))
  frame$item <- haven::labelled_spss(c(1, 99, 3), na_values = 99)
  expect_identical(
    as_features(frame, finite = FALSE),
    cbind(day = 1:3, yes = c(1, 0, 1), big = c(5, 6, 2^40), item = c(1, NA, 3))
  )
})

test_that("a column that is not numeric is named, with its likely cause", {
  expect_column_error <- function(column, pattern) {
    frame <- data.frame(a = 1:4, "{odd}" = column, check.names = FALSE)
    expect_refused(as_features(frame), "type", paste0('"\\{odd\\}".*', pattern))
  }
  expect_column_error(c("1,5", "2", "3,25", "4"), "decimal comma")
  expect_column_error(c("1", "2", "n/a", "4"), '"n/a"')
  expect_column_error(c("ann", "bo", "cy", "di"), "`id`")
  expect_column_error(factor(c("u", "v", "u", "v")), "gower")
  expect_column_error(c("1;2", "2;3", "3;4", "4;5"), "separator")
  expect_refused(as_features(as.matrix(iris)), "type", "Species")
})

test_that("missing values are located, and extreme scales refused", {
  x <- make_three_groups()
  x[c(4, 9), "b"] <- c(NA, Inf)
  expect_refused(as_features(x), "missing", 'rows 4 and 9; in column "b"')
  expect_refused(as_features(make_three_groups() * 1e200), "scale")
  expect_refused(as_features(make_three_groups() * 1e-200), "scale")
})

test_that("a matrix of distances is refused unless it is wrapped in I()", {
  square <- as.matrix(dist(make_three_groups()))
  expect_refused(pairwise_distances(square), "type", "as.dist")
  expect_identical(c(pairwise_distances(I(square))), c(dist(square)))
})

test_that("a malformed dist is refused, and a bad distance located", {
  d <- dist(1:5)
  expect_refused(mold_points(structure(d, Size = 6L)), "type", "not a valid")
  expect_refused(mold_points(replace(d, 6, NA)), "missing", "rows 2 and 4")
  expect_refused(mold_points(replace(d, 10, -1)), "type", "rows 4 and 5")
  expect_refused(pairwise_distances(rbind(1:3, 2), "pearson"), "constant", "row 2")
})

test_that("new data is matched by name and must be on the fit's scale", {
  x <- make_three_groups()
  read_rows <- function(new, training) {
    as.matrix(get_new_points(mold_features(training), new)$values)[, , drop = FALSE]
  }
  expect_identical(read_rows(x[, 2:1], x), x)
  expect_identical(read_rows(data.frame(id = "p", x[, 2:1]), x), x)
  expect_identical(read_rows(x[3, ], x), x[3, , drop = FALSE])
  expect_refused(read_rows(x[, 1, drop = FALSE], x), "columns", '"b"')

  expect_refused(read_rows(scale(x[61:90, ]), scale(x)), "scale", "like = fit")
  expect_refused(read_rows(x + 1, scale(x)), "scale", "unscaled")
  expect_equal(read_rows(scale(x)[61:90, ], scale(x)), scale(x)[61:90, ])
  expect_equal(read_rows(scale(x[, 2:1]), scale(x)), scale(x)[, ])
})

test_that("labels of any type become a partition that lines up with the data", {
  expect_identical(as_partition(c("b", "a", NA, "b"))$id, c(2L, 1L, NA, 2L))
  expect_identical(as_partition(c(7, 0, 3), noise = 0)$id, c(2L, 0L, 1L))
  unused_level <- factor(c("z", "x"), c("z", "y", "x"))
  expect_identical(as_partition(unused_level)$levels, c("z", "x"))
  rows <- list(n = 3, row_names = c("c", "a", "b"))
  named <- as_partition(c(a = 1, b = 2, c = 3))
  expect_identical(align_partition(named, rows)$id, c(3L, 1L, 2L))
  expect_refused(align_partition(as_partition(1:4), rows), "size", "4 labels")
})

test_that("cluster_labels() gives a factor with noise last and omitted rows as NA", {
  fit <- list(cluster = c(a = 2L, c = 0L, d = 1L), input = list(omitted = c(b = 2L)))
  expect_identical(
    cluster_labels(fit),
    factor(c(a = "2", b = NA, c = "noise", d = "1"), c("1", "2", "noise"))
  )
  expect_refused(cluster_labels(fit, k = 3), "argument", "already has 2")
  expect_refused(cluster_labels(iris), "type")
})

test_that("errors name the argument and blame the user's call", {
  x <- make_three_groups()
  expect_refused(pairwise_distances(), "argument", "`x` is needed")
  expect_refused(pairwise_distances(x, metric = "manhattan"), "argument", "Use `method`")
  expect_refused(pairwise_distances(x, "minkowski", 0), "argument", "`p`.*above 0")
  error <- tryCatch(cluster_labels(pairwise_distances(x, "far")), error = identity)
  expect_identical(conditionCall(error), quote(pairwise_distances(x, "far")))
  expect_refused(pairwise_distances(numeric(3e6)), "memory", "36 TB")
})
