source("bench/checks/calibration/outcomes.R", local = TRUE)

# Exponential times with rate 1, censored uniformly up to `follow_up`.
simulate_survival <- function(row_count, shares, follow_up, resolution = 0) {
  function(effect) {
    clusters <- draw_clusters(row_count, shares)
    smallest <- length(shares)
    event <- stats::rexp(row_count, 1 + 1.5 * effect * (clusters == smallest))
    censoring <- stats::runif(row_count, 0, follow_up)
    time <- replace(pmin(event, censoring), stats::runif(row_count) < 0.1, NA)
    if (resolution > 0) time <- ceiling(time / resolution) * resolution
    description <- describe_clusters(
      clusters, cbind(stats::rnorm(row_count)),
      list(y = survival::Surv(time, event <= censoring))
    )
    median <- description$survival[description$survival$cluster == smallest, ]
    curve <- description$curves[description$curves$cluster == smallest, ]
    truth <- c(0.8, 0.65, 0.5)
    points <- curve[findInterval(-log(truth), curve$time), ]
    list(
      p_values = list(
        `log-rank test` = description$tests$p_value,
        `its textbook p` = description$tests$p_textbook
      ),
      # A bound that is not reached excludes nothing.
      covered = if (resolution == 0 && follow_up > log(2)) {
        list(
          median = !isTRUE(median$lower > log(2)) && !isTRUE(median$upper < log(2)),
          curve = points$lower <= truth & truth <= points$upper
        )
      }
    )
  }
}

define_survival_design <- function(label, ...) {
  define_design(label, simulate_survival(...), unbounded = "its textbook p")
}

list(
  title = "Survival by cluster",
  method = paste(
    "`describe_clusters()` of exponential times with uniform censoring, 10% of them",
    "missing. Intervals are those of the smallest cluster: for its median, and for its",
    "curve where true survival is 80%, 65% and 50%. The effect multiplies its hazard by",
    "2.5."
  ),
  designs = list(
    define_survival_design("300 rows, equal thirds; 30% censored", 300, rep(1, 3), 3.2),
    define_survival_design("300 rows, 55/39/6%; 30% censored", 300, c(55, 39, 6), 3.2),
    define_survival_design("80 rows, 40/30/20/10%; 30% censored", 80, 4:1, 3.2),
    define_survival_design("300 rows, 55/39/6%; 86% censored", 300, c(55, 39, 6), 0.3),
    define_survival_design("80 rows, 40/30/20/10%; tied times", 80, 4:1, 3.2, 0.5)
  )
)
