source("bench/checks/calibration/outcomes.R", local = TRUE)

settings <- list(
  `400 rows, 55/37/8%, weights` = list(row_count = 400, shares = c(55, 37, 8)),
  `600 rows, 50/30/20%, design` = list(
    row_count = 600, shares = c(5, 3, 2), unit_count = 60
  )
)

simulate_weighted <- function(setting, type, effect) {
  row_count <- setting$row_count
  clusters <- draw_clusters(row_count, setting$shares)
  values <- draw_outcome(type, clusters, effect)
  weights <- stats::rlnorm(row_count, 0, 0.6)
  x <- cbind(stats::rnorm(row_count))
  description <- if (is.null(setting$unit_count)) {
    describe_clusters(clusters, x, list(y = values), weights = weights)
  } else {
    units <- rep_len(seq_len(setting$unit_count), row_count)
    copied <- which(stats::runif(row_count) < 0.25)
    sources <- match(paste(units, clusters), paste(units, clusters))
    values[copied] <- values[sources[copied]]
    design <- survey::svydesign(
      ~units, strata = ~ I(units %% 6), weights = ~weights,
      data = data.frame(units, weights)
    )
    describe_clusters(clusters, x, list(y = values), design = design)
  }
  score_description(description, outcome_types[[type]]$truth, max(clusters), 1)
}

list(
  title = "Outcomes under sampling weights and survey designs",
  method = paste(
    "`describe_clusters()` with log-normal weights, whose design effect is 1.4. The",
    "survey design has 6 strata of 10 sampling units, and a quarter of the rows copy the",
    "outcome of another row of their unit and cluster. The rest is as under \"Outcomes",
    "by cluster\"."
  ),
  designs = cross_designs(
    settings, c("normal", "log-normal", "levels 55/20/15/6/4%", "5% yes"),
    simulate_weighted, unbounded = "its textbook p"
  )
)
