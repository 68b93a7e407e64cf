pisa_models <- c("EEI", "VVI", "EEE", "LPA4", "LPA5", "VVV")

test_that("the default search reaches Mplus's PISA log-likelihoods", {
  pisa <- read_latent_data("pisa.csv")
  withr::local_seed(1)
  for (index in seq_along(pisa_models)) {
    model <- pisa_models[[index]]
    published <- read_published(paste0("pisa_lpa_m", index))
    trusted <- list_trusted_counts(published)
    is_tied <- model %in% tied_models
    counts <- if (is_tied) trusted else unique(published$classes)
    fit <- fit_gmm(pisa, counts, model, na = "fiml", nstart = if (is_tied) 40)
    table <- fit_table(fit, vlmr = TRUE)
    excess <- table$loglik - get_published(published, "loglik", counts)
    expect_gt(min(excess), -0.02, label = model)
    expect_equal(table$df, get_published(published, "npar", counts), label = model)

    is_same <- abs(excess) < 0.02
    compared <- intersect(counts[is_same & c(FALSE, utils::head(is_same, -1))], trusted)
    for (column in c("entropy", "vlmr_p", "almr_p")) {
      expect_within(
        table[[column]][compared], get_published(published, column, compared), 0.005,
        paste(model, column)
      )
    }
    for (G in intersect(counts[is_same], trusted)) {
      expect_published_estimates(extract_model(fit, G), published, paste(model, G))
    }
  }
})

test_that("the PISA likelihood ratios are Mplus's", {
  pisa <- read_latent_data("pisa.csv")
  withr::local_seed(1)
  test <- bootstrap_lrt(pisa, "EEI", reps = 9, maxG = 4, na = "fiml")
  expect_within(test$obs, c(184.291, 87.070, 127.104, 37.026), 0.01)
  expect_equal(test$p.value, rep(0.1, 4))
  test <- bootstrap_lrt(pisa, "EEE", reps = 1, maxG = 3, na = "fiml", nstart = 100)
  expect_within(test$obs, c(36.474, 39.499, 179.016), 0.01)
})
