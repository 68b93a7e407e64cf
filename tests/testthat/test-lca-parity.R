test_that("the likelihood and memberships of mixed indicators equal a naive version", {
  x <- cbind(as.matrix(make_answers(130)), score = make_blobs(130, 1)[, 1])
  x <- insert_missing_values(x, 0.1, 1)
  fit <- withr::with_seed(1, fit_lca(x, 2, "score", nstart = 3, variances = "varying"))
  densities <- sapply(1:2, function(k) {
    items <- sapply(names(fit$probabilities), function(name) {
      fit$probabilities[[name]][k, ][as.character(x[, name])]
    })
    score <- dnorm(x[, "score"], fit$means[k, ], sqrt(fit$variances[k, ]))
    fit$proportions[[k]] * apply(cbind(items, score), 1, prod, na.rm = TRUE)
  })
  expect_equal(fit$loglik, sum(log(rowSums(densities))))
  expect_equal(unname(fit$z), unname(densities / rowSums(densities)))
  # At a maximum, each probability is the share of its level among the class's answers.
  counts <- t(rowsum(fit$z[!is.na(x[, "rating"]), ], stats::na.omit(x[, "rating"])))
  expect_equal(fit$probabilities$rating, counts / rowSums(counts), tolerance = 1e-4)
})
