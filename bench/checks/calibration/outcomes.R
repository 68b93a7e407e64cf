# Simulated outcomes for the studies of describe_clusters(). Each has `draw(is_affected,
# is_last)`, which shifts the rows of `is_affected`, and the `truth` of the other rows: a
# mean, or the share of each level.

define_numeric_outcome <- function(draw_values, mean, sd) {
  list(truth = mean, draw = function(is_affected, is_last) {
    draw_values(is_last) + 0.8 * sd * is_affected
  })
}

# The effect moves 25% of the affected rows to the last level.
define_categorical_outcome <- function(shares) {
  list(truth = shares, draw = function(is_affected, is_last) {
    codes <- sample.int(length(shares), length(is_last), TRUE, shares)
    codes[is_affected & stats::runif(length(codes)) < 0.25] <- length(shares)
    factor(codes, seq_along(shares))
  })
}

outcome_types <- list(
  normal = define_numeric_outcome(function(is_last) stats::rnorm(length(is_last)), 0, 1),
  `normal, 3 x SD in the smallest` = define_numeric_outcome(
    function(is_last) stats::rnorm(length(is_last), 0, 1 + 2 * is_last), 0, 3
  ),
  `log-normal` = define_numeric_outcome(
    function(is_last) stats::rlnorm(length(is_last)), exp(0.5), sqrt(exp(2) - exp(1))
  ),
  `Poisson, mean 0.5` = define_numeric_outcome(
    function(is_last) stats::rpois(length(is_last), 0.5), 0.5, sqrt(0.5)
  ),
  `levels 55/20/15/6/4%` = define_categorical_outcome(c(0.55, 0.2, 0.15, 0.06, 0.04)),
  `5% yes` = define_categorical_outcome(c(0.95, 0.05)),
  `30% yes` = define_categorical_outcome(c(0.7, 0.3))
)

# Cluster numbers with probabilities `shares`, and at least three rows in each.
draw_clusters <- function(row_count, shares) {
  cluster_count <- length(shares)
  c(
    rep(seq_len(cluster_count), 3),
    sample.int(cluster_count, row_count - 3 * cluster_count, TRUE, shares)
  )
}

# An outcome of `type`, 10% of it missing. `effect` applies to the last cluster.
draw_outcome <- function(type, clusters, effect) {
  is_last <- clusters == max(clusters)
  values <- outcome_types[[type]]$draw(effect & is_last, is_last)
  replace(values, stats::runif(length(values)) < 0.1, NA)
}

# The tests of a description of one outcome, and the intervals of cluster `smallest`,
# against `truth`. The contrasts are those of `smallest` with `largest`.
score_description <- function(description, truth, smallest, largest) {
  rows <- description$outcomes[description$outcomes$cluster == smallest, ]
  if (length(truth) > 1) truth <- truth[as.integer(rows$level)]
  pairs <- description$contrasts
  pairs <- pairs[pairs$cluster %in% c(smallest, largest), ]
  pairs <- pairs[pairs$versus %in% c(smallest, largest), ]
  list(
    p_values = list(
      `overall test` = description$tests$p_value,
      `its textbook p` = description$tests$p_textbook,
      `pairwise test` = pairs$p_value
    ),
    covered = list(
      `mean or share` = rows$lower <= truth & truth <= rows$upper,
      difference = pairs$lower <= 0 & 0 <= pairs$upper
    )
  )
}

# A design for each of `types` in each of the named `settings`. `simulate` takes a
# setting, a type and `effect`.
cross_designs <- function(settings, types, simulate, ...) {
  grid <- expand.grid(type = types, setting = names(settings), stringsAsFactors = FALSE)
  Map(function(type, setting) {
    define_design(
      paste0(setting, "; ", type),
      function(effect) simulate(settings[[setting]], type, effect), ...
    )
  }, grid$type, grid$setting, USE.NAMES = FALSE)
}
