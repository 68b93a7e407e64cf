test_that("the values and attributes are scale()'s, bit for bit", {
  for (seed in 1:5) {
    x <- make_blobs(57, 6, seed = seed) * 10^seed + 10^(2 * seed - 1)
    for (center in list(TRUE, FALSE, 1:6 / 7)) {
      for (scale in list(TRUE, FALSE, 6:1 / 7)) {
        ours <- prepare_features(x, center = center, scale = scale)
        attr(ours, "input") <- NULL
        expect_identical(
          unclass(ours), scale(x, center, scale), label = paste("seed", seed)
        )
      }
    }
  }
})

test_that("a genes-by-samples table is transposed, and its most variable genes kept", {
  genes <- make_blobs(40, 6) * seq(1, 5, length.out = 40)
  dimnames(genes) <- list(paste0("g", 1:40), paste0("s", 1:6))
  table <- data.frame(ID = rownames(genes), genes, row.names = NULL)
  top <- function(spread) genes[order(-apply(genes, 1, spread))[1:5], ]

  x <- prepare_features(table, id = "ID", observations = "columns", top = 5)
  expect_identical(as.matrix(x), scale(t(top(sd)))[, ])
  expect_identical(prepare_features(table[c(1, 3:4)], like = x), x[2:3, ])

  x <- prepare_features(
    t(genes), top = 5, top_by = "mad", center = "median", scale = FALSE
  )
  expect_equal(as.matrix(x), t(top(mad) - apply(top(mad), 1, median)))
})

test_that("Bioconductor containers give their samples as rows", {
  skip_if_not_installed("Biobase")
  skip_if_not_installed("SummarizedExperiment")
  genes <- t(as.matrix(USArrests))
  expected <- as.matrix(prepare_features(USArrests))
  expect_identical(as.matrix(prepare_features(Biobase::ExpressionSet(genes))), expected)

  se <- SummarizedExperiment::SummarizedExperiment(list(counts = genes^2, log = genes))
  x <- prepare_features(se, assay = "log")
  expect_identical(as.matrix(x), expected)
  expect_identical(prepare_features(se[, 1:3], like = x), x[1:3, ])
  expect_refused(prepare_features(se), "argument", '"counts" and "log"')
  expect_refused(prepare_features(se, assay = "tpm"), "argument", "no such assay")

  fit <- fit_kmeans(x, x[1:2, ])
  expect_equal(describe_clusters(fit, se)$means, describe_clusters(fit, x)$means)
  assigned <- assign_clusters(fit, x, se, "euclidean")
  expect_identical(assigned$.cluster, unname(cluster_labels(fit)))
})

test_that("missing values fail, or are omitted or imputed with a count", {
  air <- airquality[1:4]
  expect_refused(prepare_features(air), "missing", "Ozone")
  expect_message(x <- prepare_features(air, na = "omit"), "42 of 153 rows")
  expect_identical(c(x), c(scale(na.omit(air))))
  labels <- cluster_labels(fit_hclust(fit_pca(x)), 2)
  expect_identical(is.na(labels), !complete.cases(air))

  expect_message(x <- prepare_features(air, na = "impute"), "44 missing values")
  filled <- sapply(air, function(v) replace(v, is.na(v), mean(v, na.rm = TRUE)))
  expect_equal(c(x), c(scale(filled)))
  expect_identical(
    c(suppressMessages(prepare_features(air[5, ], like = x))), unname(x[5, ])
  )
  expect_identical(c(prepare_features(air, na = "keep")), c(scale(air)))

  expect_refused(
    prepare_features(cbind(c(1, 2, NA), c(NA, 1, 2)), na = "omit"), "missing"
  )
  expect_refused(
    prepare_features(cbind(c(1, 2, Inf), c(NA, 1, 2)), na = "omit"), "missing"
  )
})

test_that("constant features are dropped by name, even if rounding disguises them", {
  x <- make_three_groups()
  a <- x[, 1]
  b <- x[, 2]
  for (flat in list(1, 0, a / (a + b) * (a + b) / a, a + b - a - b, sin(a) * 1e-16)) {
    expect_warning(
      prepared <- prepare_features(cbind(x, flat), na = "omit"), '"flat"',
      class = "steadyclust_warning_constant"
    )
    expect_identical(c(prepared), c(scale(x)))
  }
  expect_identical(ncol(prepare_features(cbind(a * 1e-20, b + 1.7e9))), 2L)
  only_in_omitted <- cbind(a = c(NA, 1, 2, 3), b = c(9, 5, 5, 5))
  expect_warning(suppressMessages(prepare_features(only_in_omitted, na = "omit")), '"b"')
  expect_refused(prepare_features(matrix(1, 5, 2)), "constant")
})

test_that("identifiers do not become features", {
  x <- make_three_groups()
  table <- data.frame(student_id = 1:90, x)
  expect_refused(prepare_features(table), "id", 'id = "student_id".*I\\(x\\)')
  expect_refused(prepare_features(cbind(ID = 90:1 * 7, x)), "id")
  expect_refused(prepare_features(data.frame(X = 1:90, x)), "id")
  expect_refused(prepare_features(data.frame(who = paste0("s", 1:90), x)), "type", "`id`")
  expect_identical(ncol(prepare_features(I(table))), 3L)
  expect_identical(ncol(prepare_features(data.frame(income = 90:1 * 7, x))), 3L)

  table$student_id <- table$student_id * 1e5
  expect_identical(rownames(prepare_features(table, id = 1))[1:2], c("100000", "200000"))
  expect_refused(prepare_features(table[c(1, 1:5), ], id = 1), "id", "row 2")
  expect_refused(prepare_features(table, id = "name"), "argument", "student_id")
})

test_that("new rows are treated like the earlier ones", {
  table <- data.frame(name = rownames(USArrests), USArrests, row.names = NULL)
  x <- prepare_features(table, id = "name", top = 3)
  fit <- fit_kmeans(x, x[1:3, ])
  new <- cbind(table[9:1, 5:1], note = "text")
  for (like in list(x, x[20:30, ], fit, fit_hclust(x), fit_pca(x))) {
    expect_identical(prepare_features(new, like = like), x[9:1, ])
  }
  expect_identical(predict(fit, prepare_features(new, like = fit)), fit$cluster[9:1])
  expect_identical(predict(fit, x[9:1, 3:1]), fit$cluster[9:1])
  expect_identical(prepare_features(new, like = x[, 2:1]), x[9:1, 2:1])
  renamed <- structure(x, dimnames = list(rownames(x), letters[1:3]))
  expect_identical(prepare_features(new, like = renamed)[, 1:2], renamed[9:1, 1:2])
  expect_identical(prepare_features(new, like = renamed[, 1:2]), renamed[9:1, 1:2])
  expect_refused(predict(fit, prepare_features(USArrests[1:9, ])), "scale", "like")
  expect_refused(prepare_features(table[1:3], like = x), "columns", "UrbanPop")
  expect_identical(prepare_features(x, like = x), x)
  expect_refused(
    prepare_features(new, like = fit_pam(table[-1], 2)), "argument", "unprep"
  )
  expect_refused(prepare_features(new, like = x, scale = FALSE), "argument", "scale")
  expect_refused(prepare_features(new, like = kmeans(x, 1)), "argument", "no record")
})

test_that("`like` works from scale(), and without names", {
  raw <- unname(make_three_groups())
  fit <- fit_kmeans(scale(raw), scale(raw)[c(1, 31, 61), ])
  expect_identical(predict(fit, prepare_features(raw[61:90, ], like = fit)), rep(3L, 30))
  x <- prepare_features(raw, top = 1)
  expect_identical(prepare_features(raw[1:2, ], like = x), x[1:2, , drop = FALSE])
  expect_refused(prepare_features(cbind(raw, 1), like = x), "columns")
})

test_that("the result works as a matrix, and drops a mark that no longer holds", {
  x <- prepare_features(USArrests)
  plain <- scale(USArrests)[, ]
  expect_identical(x * 2, plain * 2)
  expect_identical(abs(x), abs(plain))
  expect_identical(t(x), t(plain))
  expect_identical(x[3, ], plain[3, ])
  expect_identical(x[x > 2], plain[plain > 2])
  expect_identical(as.data.frame(x), as.data.frame(plain))
  expect_identical(summary(x), summary(plain))
  expect_equal(c(scale(x)), c(plain))
  expect_null(attr(scale(x), "input"))
  expect_identical(head(x, 2), x[1:2, ])
  expect_output(print(x), '50 rows \\("Alabama"')
})

test_that("preparing twice records both steps", {
  air <- airquality[1:4]
  once <- prepare_features(air, na = "keep", scale = FALSE)
  for (na in c("omit", "impute")) {
    twice <- suppressMessages(prepare_features(once, top = 2, na = na))
    expected <- suppressMessages(prepare_features(air, top = 2, na = na))
    expect_equal(twice, expected, ignore_attr = "input")
    expect_equal(suppressMessages(prepare_features(air, like = twice)), twice)
  }
  x <- suppressMessages(prepare_features(air, na = "omit"))
  expect_identical(get_mark(prepare_features(x))$omitted, get_mark(x)$omitted)
  expect_length(get_mark(x)$omitted, 42)
  again <- prepare_features(x[1:30, 3:2])
  expect_equal(
    prepare_features(air[1:4, ], like = again), again[1:4, ], ignore_attr = TRUE
  )
})

test_that("a column too small to square is refused", {
  expect_refused(
    prepare_features(cbind(a = 1:3, b = c(1, 2, 5) * 1e-200)), "scale", '"b"'
  )
})
