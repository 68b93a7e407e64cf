test_that("a membership model of plain labels is the multinomial logit", {
  skip_if_not_installed("nnet")
  cars <- transform(mtcars, manual = am == 1, odd = sin(1:32))
  model <- fit_membership_model(cars$cyl, ~ odd + manual, cars, reference = 6)
  expected <- nnet::multinom(
    relevel(factor(cyl), "6") ~ odd + manual, cars,
    trace = FALSE, reltol = 1e-15, maxit = 5000
  )
  expect_equal(coef(model), c(t(coef(expected))), tolerance = 1e-3, ignore_attr = TRUE)
  expect_equal(vcov(model), vcov(expected), tolerance = 1e-2)
  expect_equal(glance(model)$logLik, c(logLik(expected)))
})

test_that("two clusters give glm()'s model, in any units and under a design", {
  cars <- transform(mtcars, tiny = 1e-9 * qsec + 1e-6)
  model <- fit_membership_model(cars$am, ~tiny, cars)
  expected <- glm(am ~ tiny, binomial, cars, epsilon = 1e-12)
  expect_identical(model$reference, "0")
  expect_equal(
    as.matrix(tidy(model)[3:6]), coef(summary(expected)),
    tolerance = 1e-5, ignore_attr = TRUE
  )
  expect_equal(
    confint(model), confint.default(expected), tolerance = 1e-5, ignore_attr = TRUE
  )

  skip_if_not_installed("survey")
  design <- survey::svydesign(~carb, weights = ~wt, data = mtcars)
  model <- fit_membership_model(mtcars$am, ~qsec, mtcars, design = design)
  expected <- survey::svyglm(am ~ qsec, design, family = quasibinomial, epsilon = 1e-12)
  expect_equal(vcov(model), vcov(expected), tolerance = 1e-5, ignore_attr = TRUE)
  expect_equal(
    coef(fit_membership_model(mtcars$am, ~qsec, mtcars, weights = "wt")), coef(model)
  )
})

simulate_classes <- function(row_count) {
  age <- rnorm(row_count)
  class <- rbinom(row_count, 1, plogis(age - 0.5))
  data.frame(
    id = paste0("r", seq_len(row_count)), age,
    a = rnorm(row_count, 1.6 * class), b = rnorm(row_count, 1.6 * class),
    score = rnorm(row_count, 2 * class + age * (1 + class))
  )
}

test_that("three-step models remove the bias of misclassification, and match rows", {
  withr::local_seed(1)
  data <- simulate_classes(6000)
  fit <- fit_gmm(prepare_features(data[c("id", "a", "b")], id = "id"), 2, "EEI")
  fit <- relabel_clusters(
    fit, setNames(order(fit$parameters$mean[1, ]), c("Low", "High"))
  )
  model <- fit_membership_model(fit, ~age, data)
  expect_lt(abs(coef(model)[["High:age"]] - 1), 0.1)
  expect_lt(coef(fit_membership_model(cluster_labels(fit), ~age, data))[[2]], 0.8)
  expect_equal(coef(fit_membership_model(fit, ~age, data[6000:1, ])), coef(model))
  expect_equal(
    coef(fit_membership_model(fit, ~age, data, "High")), -coef(model), ignore_attr = TRUE
  )
  expect_output(print(model), "corrected for misclassification.*Class High against Low")
  expect_s3_class(ggplot2::ggplot_build(autoplot(model)), "ggplot_built")

  regression <- fit_outcome_model(fit, score ~ age, data[6000:1, ])
  expect_lt(max(abs(regression$coefficients$estimate - c(0, 2, 1, 2))), 0.15)
  expect_equal(
    fit_outcome_model(fit, score ~ 1, data)$means$estimate,
    describe_clusters(fit, data[c("id", "a", "b")], data["score"])$outcomes$estimate
  )
})

test_that("an outcome model of plain labels is lm() with HC3 errors", {
  cars <- transform(mtcars, cyl = factor(cyl))
  formulas <- list(varying = mpg ~ 0 + cyl + cyl:wt, equal = mpg ~ 0 + cyl + wt)
  for (slopes in names(formulas)) {
    model <- fit_outcome_model(cars$cyl, mpg ~ wt, cars, slopes)
    expected <- lm(formulas[[slopes]], cars)
    x <- model.matrix(expected)
    influence <- (x * resid(expected) / (1 - hatvalues(expected))) %*% solve(crossprod(x))
    rows <- tidy(model)[seq_len(ncol(x)), ]
    expect_equal(rows$estimate, unname(coef(expected)))
    expect_equal(rows$std.error, unname(sqrt(colSums(influence^2))))
    means <- predict(expected, data.frame(cyl = levels(cars$cyl), wt = mean(cars$wt)))
    expect_equal(model$means$estimate, unname(means))
    expect_equal(model$contrasts$estimate[[1]], means[[1]] - means[[2]])
  }
  expect_output(print(model), "Differences between adjusted means")
})

test_that("unusable models are refused, and separation is named", {
  cars <- transform(mtcars, twice = 2 * wt, one = 1, rare = seq_len(32) == 1)
  fit_cars <- function(formula, ...) fit_membership_model(cars$cyl, formula, cars, ...)
  expect_refused(fit_cars(~ wt + twice), "argument", "twice")
  expect_refused(fit_cars(~one), "argument", "does not vary")
  expect_refused(fit_cars(~absent), "argument", "absent")
  expect_refused(fit_cars(~ 0 + wt), "argument", "intercept")
  expect_refused(fit_cars(~ log(am)), "missing", "infinite")
  expect_refused(fit_cars("wt"), "argument", "formula")
  expect_refused(fit_cars(~qsec, reference = 9), "argument", "reference")
  expect_refused(fit_membership_model(rep(1, 32), ~wt, cars), "size")
  expect_refused(fit_outcome_model(cars$cyl, factor(am) ~ wt, cars), "type")
  expect_refused(fit_outcome_model(cars$cyl, mpg ~ rare, cars), "fit", "equal")
  expect_warning(
    model <- fit_cars(~ qsec + rare), class = "steadyclust_warning_separation"
  )
  rows <- tidy(model)
  expect_true(all(is.finite(rows$p.value[rows$term == "qsec"])))
  expect_identical(rows$p.value[rows$term == "rareTRUE" & rows$cluster == 6], NA_real_)
  cars$qsec[1:3] <- NA
  expect_output(print(fit_cars(~qsec)), "29 rows; 3 with missing values")
})

test_that("a joint model of plain labels has each cluster's regressions", {
  cars <- transform(mtcars, tiny = 1e-6 * qsec + 1)
  single <- fit_outcome_model(cars$cyl, mpg ~ wt, cars, method = "ml")
  expect_equal(
    single$coefficients$estimate,
    fit_outcome_model(cars$cyl, mpg ~ wt, cars)$coefficients$estimate, tolerance = 1e-5
  )
  model <- fit_outcome_model(cars$am, cbind(mpg, speed = tiny) ~ 1, cars)
  expected <- rowsum(cars[c("mpg", "tiny")], cars$am) / tabulate(cars$am + 1)
  expect_equal(model$means$estimate, c(as.matrix(expected)), tolerance = 1e-5)
  expect_identical(model$tests$outcome, c("mpg", "speed", "(all)"))
  expect_output(print(model), "mpg by cluster.*speed by cluster.*all outcomes")

  weights <- rep(1:2, 16)
  cars$hp[c(3, 20)] <- NA
  repeated <- cars[rep(1:32, weights), ]
  rownames(repeated) <- NULL
  weighted <- fit_outcome_model(cars$am, cbind(mpg, hp) ~ wt, cars, weights = weights)
  expect_equal(
    tidy(weighted)$estimate,
    tidy(fit_outcome_model(repeated$am, cbind(mpg, hp) ~ wt, repeated))$estimate,
    tolerance = 1e-4
  )
})

test_that("a joint model refuses outcomes that have no normal likelihood", {
  cars <- transform(mtcars, gears = factor(gear), one = 1, twice = 2 * mpg)
  fit_cars <- function(formula, ...) fit_outcome_model(cars$am, formula, cars, ...)
  expect_refused(fit_cars(cbind(mpg, gears) ~ 1), "type", "gears")
  expect_refused(fit_cars(cbind(mpg, one) ~ 1), "argument", "one")
  expect_refused(fit_cars(cbind(mpg, twice) ~ 1), "fit", "variance")
  expect_refused(fit_cars(I(am * mpg) ~ 1, method = "ml"), "fit", "variance")
  expect_refused(fit_cars(mpg ~ 1, method = "other"), "argument", "method")
})
