# Seeded simulation of the level and power of tests and the coverage of intervals.

level_bounds <- c(0.03, 0.07)
coverage_bounds <- c(0.93, 0.97)
# Among 200 rates from 1,000 sets each, a few are out of bounds by chance alone. A design
# with such a rate gets this many times its null sets, and is judged on all of them.
extension_factor <- 4

# One design of a study. `simulate(effect)` draws one data set, under the null hypothesis
# if `effect` is FALSE, and returns `list(p_values = , covered = )`. Each is an optional
# named list with an element per procedure: p-values, or TRUE where a 95% interval holds
# the true value. An element may be a vector; NA marks a result that was not given.
#
# `set_count` data sets are drawn under the null, and `power_set_count` with the effect.
# Coverage is that of the null sets. Procedures in `unbounded` are measured and shown,
# but not held to the bounds.
define_design <- function(label, simulate, set_count = 1000, power_set_count = 200,
                          unbounded = character()) {
  list(
    label = label, simulate = simulate, set_count = set_count,
    power_set_count = power_set_count, unbounded = unbounded
  )
}

# The seed depends on the design's label alone, so adding a design changes no other row.
simulate_sets <- function(design, set_count, effect, skipped_count = 0) {
  characters <- utf8ToInt(design$label)
  base_seed <- 1000 * sum(characters * seq_along(characters)) + 500000 * effect
  lapply(skipped_count + seq_len(set_count), function(index) {
    set.seed((base_seed + index) %% .Machine$integer.max)
    design$simulate(effect)
  })
}

collect_values <- function(sets, field, procedure) {
  unlist(lapply(sets, function(set) as.list(set[[field]])[[procedure]]))
}

`%||%` <- function(value, default) if (is.null(value)) default else value

summarise_procedure <- function(procedure, field, design, null_sets, effect_sets) {
  is_test <- field == "p_values"
  values <- collect_values(null_sets, field, procedure)
  rate <- mean(if (is_test) values <= 0.05 else values, na.rm = TRUE)
  bounds <- if (is_test) level_bounds else coverage_bounds
  # A test that gives no p-value does not detect the effect.
  detected <- if (is_test) collect_values(effect_sets, field, procedure) <= 0.05
  data.frame(
    design = design$label, procedure = procedure,
    measure = if (is_test) "level" else "coverage", set_count = length(null_sets),
    rate = round(rate, 4), missing = round(mean(is.na(values)), 4),
    power = if (length(detected) > 0) round(mean(detected %in% TRUE), 4) else NA,
    is_bounded = !procedure %in% design$unbounded,
    is_within_bounds = isTRUE(rate >= bounds[[1]] && rate <= bounds[[2]])
  )
}

list_procedures <- function(sets, field) {
  unique(unlist(lapply(sets, function(set) names(set[[field]]))))
}

summarise_design <- function(design, null_sets, effect_sets, has_lower_bound) {
  rows <- lapply(c("p_values", "covered"), function(field) {
    lapply(
      list_procedures(null_sets, field), summarise_procedure, field, design, null_sets,
      effect_sets
    )
  })
  results <- do.call(rbind, unlist(rows, recursive = FALSE))
  if (!has_lower_bound) {
    is_level <- results$measure == "level"
    results$is_within_bounds[is_level] <- results$rate[is_level] <= level_bounds[[2]]
  }
  results
}

are_within_bounds <- function(results) all(results$is_within_bounds | !results$is_bounded)

# `fraction` scales the numbers of data sets.
run_design <- function(design, fraction = 1, has_lower_bound = TRUE) {
  set_count <- ceiling(fraction * design$set_count)
  null_sets <- simulate_sets(design, set_count, FALSE)
  effect_sets <- if (length(list_procedures(null_sets, "p_values")) > 0) {
    simulate_sets(design, ceiling(fraction * design$power_set_count), TRUE)
  }
  results <- summarise_design(design, null_sets, effect_sets, has_lower_bound)
  if (fraction < 1 || are_within_bounds(results)) {
    return(results)
  }
  added <- simulate_sets(design, (extension_factor - 1) * set_count, FALSE, set_count)
  summarise_design(design, c(null_sets, added), effect_sets, has_lower_bound)
}
