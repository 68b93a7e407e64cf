test_that("latent class models reproduce Mplus's published output", {
  examples <- c(
    "cheating_lca", "crdc_lca", "election_lca", "els_weighted_lca", "lsay_anxiety_lca",
    "lsay_anxiety_mixed"
  )
  for (example in examples) {
    published <- read_published(example)
    data <- read_latent_data(published$data[[1]])
    counts <- list_trusted_counts(published)
    fit <- withr::with_seed(1, suppressMessages(fit_lca(
      data[strsplit(published$items[[1]], "+", fixed = TRUE)[[1]]], counts,
      continuous = if (example == "lsay_anxiety_mixed") "mathirt",
      weights = data[["f3bytscwt"]], nstart = 40
    )))
    table <- fit_table(fit, vlmr = TRUE)
    expect_equal(fit$n, get_published(published, "n", 1))
    expect_equal(table$df, get_published(published, "npar", counts))
    quantities <- c(loglik = "loglik", AIC = "aic", BIC = "bic", SABIC = "abic")
    for (column in names(quantities)) {
      expected <- get_published(published, quantities[[column]], counts)
      expect_within(table[[column]], expected, 0.02, paste(example, column))
    }
    for (column in c("entropy", "vlmr_p", "almr_p")) {
      expected <- get_published(published, column, counts)
      expect_within(table[[column]][-1], expected, 0.01, paste(example, column))
    }
    for (G in counts) {
      expect_published_estimates(extract_model(fit, G), published, paste(example, G))
    }
  }
})

test_that("the models that Mplus flags on the cheating data are not identified", {
  cheating <- read_latent_data("cheating.csv")[1:4]
  # EM need not converge on the ridge of a model that is not identified.
  fit <- withr::with_seed(1, suppressWarnings(fit_lca(cheating, 1:4, nstart = 20)))
  table <- fit_table(fit)
  expect_identical(table$identified, c(TRUE, TRUE, FALSE, FALSE))
  expected <- get_published(read_published("cheating_lca"), "loglik", 1:4)
  expect_gt(min(table$loglik - expected), -0.02)
  expect_equal(table$df, get_published(read_published("cheating_lca"), "npar", 1:4))
})

test_that("latent class models equal poLCA's on its own examples", {
  skip_if_not_installed("poLCA")
  cases <- list(
    list("values", 1:4, 2), list("carcinoma", 1:7, 3), list("gss82", 1:4, 2),
    list("election", 1:6, 2)
  )
  for (case in cases) {
    data <- get(utils::data(list = case[[1]], package = "poLCA", envir = environment()))
    data <- data[rowSums(!is.na(data[case[[2]]])) > 0, case[[2]]]
    formula <- stats::as.formula(paste0("cbind(", toString(names(data)), ") ~ 1"))
    withr::local_seed(1)
    expected <- poLCA::poLCA(
      formula, data, case[[3]],
      nrep = 2, na.rm = FALSE, verbose = FALSE, calc.se = FALSE, maxiter = 5000
    )
    fit <- fit_lca(data, case[[3]], nstart = 20, tol = 1e-13)
    classes <- order(-expected$P)
    expect_equal(c(fit$loglik, fit$df), c(expected$llik, expected$npar), tolerance = 1e-7)
    expect_within(c(fit$z), c(expected$posterior[, classes]), 1e-3, case[[1]])
    expect_within(
      unlist(fit$probabilities),
      unlist(lapply(expected$probs, function(item) item[classes, ])), 1e-3,
      case[[1]]
    )
  }
})
