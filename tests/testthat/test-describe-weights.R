describe_schools <- function(schools, ...) {
  describe_clusters(schools$stype, schools["meals"], schools[c("api00", "awards")], ...)
}

load_schools <- function(name) {
  skip_if_not_installed("survey")
  utils::data("api", package = "survey", envir = environment())
  get(name)
}

test_that("whole-number weights give the estimates of repeated rows", {
  weights <- rep_len(c(2, 0, 1, 3), 32)
  describe_cars <- function(cars, ...) {
    cars <- data.frame(cars, manual = cars$am == 1, row.names = NULL)
    describe_clusters(
      cars$cyl, cars[c("mpg", "hp", "qsec", "manual")], c("qsec", "manual"), ...
    )
  }
  weighted <- describe_cars(mtcars, weights = weights)
  repeated <- describe_cars(mtcars[rep(1:32, weights), ])
  expect_equal(weighted[c("means", "features")], repeated[c("means", "features")])
  expect_equal(weighted$sizes$share, repeated$sizes$share)
  expect_equal(weighted$outcomes$estimate, repeated$outcomes$estimate)
  expect_equal(weighted$totals$estimate, repeated$totals$estimate)
  expect_equal(describe_cars(mtcars, weights = 1e6 * weights), weighted)

  equal <- describe_cars(mtcars, weights = rep(3, 32))
  plain <- describe_cars(mtcars)
  expect_equal(equal$profiles, plain$profiles)
  expect_equal(equal$outcomes[c("lower", "sd")], plain$outcomes[c("lower", "sd")])
  expect_equal(equal$tests[1, ], plain$tests[1, ])
})

test_that("standard errors and the Rao-Scott test are the survey package's", {
  skip_if_not_installed("survey")
  stratified <- load_schools("apistrat")
  clustered <- load_schools("apiclus1")
  designs <- list(
    survey::svydesign(~1, weights = ~enroll, data = stratified),
    survey::svydesign(~1, strata = ~stype, weights = ~pw, fpc = ~fpc, data = stratified),
    survey::svydesign(~dnum, weights = ~pw, data = clustered)
  )
  for (index in seq_along(designs)) {
    design <- designs[[index]]
    schools <- design$variables
    described <- if (index == 1) {
      describe_schools(schools, weights = schools$enroll)
    } else {
      describe_schools(schools, design = design)
    }
    expected <- survey::svyby(~ api00 + awards, ~stype, design, survey::svymean)
    expect_equal(described$outcomes$estimate, unname(coef(expected)))
    expect_equal(described$outcomes$se, unlist(survey::SE(expected), use.names = FALSE))
    if (index < 3) {
      test <- survey::svychisq(~ stype + awards, design)
      expect_equal(described$tests$p_textbook[[2]], unname(test$p.value))
    }
  }
  model <- survey::svyglm(api00 ~ stype, design)
  expect_equal(
    described$contrasts$se[1:2], unname(survey::SE(model))[2:3]
  )
  replicates <- survey::as.svrepdesign(design)
  expect_equal(
    describe_schools(schools, design = replicates)$outcomes$estimate,
    described$outcomes$estimate
  )
})

test_that("weights follow their rows, and invalid ones are refused", {
  x <- data.frame(USArrests[1:2], weight = USArrests$UrbanPop)
  labels <- setNames(rep(1:2, 25), rownames(x))
  expected <- describe_clusters(labels, x[1:2], weights = x$weight)$means
  expect_equal(describe_clusters(labels, x[50:1, ], weights = "weight")$means, expected)
  named <- rev(setNames(x$weight, rownames(x)))
  expect_equal(describe_clusters(labels, x[1:2], weights = named)$means, expected)
  for (invalid in c(NA, -1, Inf)) {
    weights <- replace(x$weight, 7, invalid)
    expect_refused(describe_clusters(labels, x, weights = weights), "argument", "row 7")
  }
  expect_refused(describe_clusters(labels, x, weights = double(50)), "argument", "every")
  expect_refused(describe_clusters(labels, x, weights = 1:3), "size")
  expect_refused(describe_clusters(labels, x, design = x), "argument", "svydesign")
})

test_that("a design's Rao-Scott degrees of freedom are unbiased for equal effects", {
  withr::local_seed(1)
  # A Wishart matrix on 20 degrees of freedom estimates 8 equal design effects.
  df <- apply(rWishart(300, 20, diag(8)), 3, function(effects) {
    test <- new_test_row("F", 2, sum(diag(effects))^2 / sum(effects^2), 100)
    c(textbook = test$df, corrected = debias_test_df(test, Inf, 20)$df)
  })
  expect_lt(mean(df["textbook", ]), 6)
  expect_equal(mean(df["corrected", ]), 8, tolerance = 0.03)
})
