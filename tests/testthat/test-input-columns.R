# Columns and labels as survey files and spreadsheets deliver them.

test_that("an undeclared missing code is an error that names the column and the code", {
  skip_if_not_installed("haven")
  scale <- c(Never = 1, Rarely = 2, Sometimes = 3, Often = 4, Always = 5)
  make_table <- function(codes, labels) {
    data.frame(a = sin(1:30), item = haven::labelled(rep_len(codes, 30), labels))
  }
  for (code in list(c(Blank = -98), c(Weiss_nicht = 9), c(Refused = 6), c(x = 99))) {
    table <- make_table(c(1:5, unname(code)), c(scale, code))
    pattern <- paste0('"item".*', code)
    expect_refused(find_clusters(table, k = 2), "missing", pattern)
    expect_refused(fit_pam(table, 2, "gower"), "missing", pattern)
    expect_refused(describe_clusters(rep(1:2, 15), table, "item"), "missing", pattern)
    expect_no_error(prepare_features(make_table(1:5, c(scale, code))))
  }
  expect_no_error(prepare_features(make_table(-3:3, c(Against = -3, For = 3))))
  expect_no_error(prepare_features(make_table(c(1:5, 7), c(Low = 1, High = 7))))
})

test_that("fully labelled codes are categories, and tagged values are missing", {
  skip_if_not_installed("haven")
  labels <- c(North = 1, South = 2, East = 3, West = 4, Unknown = haven::tagged_na("a"))
  region <- haven::labelled(c(1:4, haven::tagged_na("a"), 1), labels)
  distances <- pairwise_distances(data.frame(region)[1:4, , drop = FALSE], "gower")
  expect_identical(c(distances), rep(1, 6))
  described <- describe_clusters(rep(1:2, 3), sin(1:6), list(region = region))
  expect_identical(unique(described$outcomes$level), names(labels)[1:4])
  expect_identical(sum(described$outcomes$n[1:2]), 5L)
})

test_that("identifiers, dates and earlier labels are not features", {
  x <- as.data.frame(make_three_groups())
  ids <- list(
    subject = rep(101:130, 3), person_id = c(NA, 7 * 2:90), LSAYID = 13 * 90:1,
    CASENUM = rep(c(1001:1045, 5001:5045))
  )
  for (name in names(ids)) {
    expect_refused(prepare_features(cbind(x, ids[name])), "id", paste0('id = "', name))
  }
  others <- list(visit = as.Date("2026-01-01") + 1:90 %% 7, cluster = rep(1:3, 30))
  for (name in names(others)) {
    table <- cbind(x, others[name])
    expect_refused(prepare_features(table), "type", name)
    expect_identical(
      colnames(prepare_features(table, features = c("a", name))), c("a", name)
    )
  }
  expect_no_error(prepare_features(cbind(x, BID = 1:90 %% 7, key = 1:90 %% 12 * 2)))
})

test_that("a rounded or triangular distance matrix is not taken for features", {
  square <- as.matrix(dist(make_three_groups()))
  forms <- list(
    square + diag(1e-4, 90), square * lower.tri(square),
    replace(square, lower.tri(square), NA)
  )
  for (form in forms) expect_refused(fit_hclust(form), "type", "as.dist")
  expect_refused(fit_hclust(as.dist(cor(mtcars))), "type", "1 - cor\\(x\\)")
})

test_that("a container refuses `observations`", {
  skip_if_not_installed("Biobase")
  set <- Biobase::ExpressionSet(t(as.matrix(USArrests)))
  expect_refused(prepare_features(set, observations = "columns"), "argument", "container")
})

test_that("the Gower distance ignores rounding, and refuses nearly empty rows", {
  x <- data.frame(a = 1:6, b = c(0.3, 0.1 + 0.2))
  expect_equal(
    c(pairwise_distances(x, "gower")),
    c(pairwise_distances(transform(x, b = 0.3), "gower"))
  )
  answers <- as.data.frame(lapply(as.data.frame(make_likert(1, 30, 6)), factor))
  answers[c(4, 9), -1] <- NA
  expect_refused(fit_pam(answers, 2, "gower"), "missing", "rows 4 and 9")
})

test_that("blank rows and columns are omitted from any fit", {
  clean <- as.data.frame(make_three_groups())
  table <- cbind(clean, X = NA)[c(1:40, NA, 41:90), ]
  rownames(table) <- NULL
  for (fit in list(function(x) fit_pam(x, 3), function(x) fit_hclust(x))) {
    expect_message(result <- fit(table), 'blank row 41 and column "X"')
    expected <- cluster_labels(fit(clean), 3)[c(1:40, NA, 41:90)]
    expect_identical(cluster_labels(result, 3), expected)
  }
})

test_that("plain labels are ordered by number, and a noise label is pointed out", {
  expect_identical(levels(cluster_labels(as.character(12:1))), as.character(1:12))
  for (noise in c(0, -1)) {
    labels <- c(noise, rep(1:3, each = 30)[-1])
    expect_message(
      silhouette_widths(labels, make_three_groups()), paste("noise =", noise)
    )
  }
})

test_that("cluster_table() has the row names that pheatmap needs", {
  expect_identical(rownames(cluster_table(fit_pam(USArrests, 2))), rownames(USArrests))
})

test_that("a row with a value in any column is not blank", {
  table <- data.frame(make_three_groups(), town = "north")
  table[5, 1:2] <- NA
  expect_refused(prepare_features(table, features = 1:2), "missing", "row 5")
  table$town[[5]] <- ""
  expect_message(prepare_features(table, features = 1:2), "blank row 5")
})
