# Prints the simulation tables of docs/choosing-k.md.
#   Rscript bench/choose-k/run.R [simulated] [null] [overlap] [--seed=3] [--ours]
# With no table named it prints all three. `--ours` leaves out the usual rules, which take
# nearly all the time.

library(steadyclust)
source(file.path("bench", "choose-k", "sets.R"))

arguments <- commandArgs(trailingOnly = TRUE)
seed <- as.integer(
  c(sub("--seed=", "", grep("^--seed=", arguments, value = TRUE)), 3)[[1]]
)

# The usual rules run on this package's versions, which give their references' answers.
rules <- list(
  # The answer does not depend on `reps`.
  "`choose_k()`" = function(x) choose_k(x, reps = 0)$k,
  gap = function(x) gap_statistic(x, nstart = 10, reps = 20)$k,
  silhouette = function(x) {
    widths <- vapply(2:10, function(k) {
      cluster_quality(fit_kmeans(x, k, nstart = 10), x)$silhouette
    }, 0)
    which.max(widths) + 1
  },
  # The models that iterate over orientations take a minute on one of the larger sets.
  BIC = function(x) {
    models <- c("EII", "VII", "EEI", "VVI", "EEE", "VVV")
    tryCatch(fit_gmm(x, 1:9, models)$G, steadyclust_error_redundant = function(error) NA)
  },
  PAC = function(x) {
    summary <- consensus_cluster(x, nstart = 3, reps = 30)$summary
    summary$k[which.min(summary$pac)]
  }
)
if ("--ours" %in% arguments) rules <- rules[1]

get_answers <- function(x, rules) {
  vapply(rules, function(rule) as.double(suppressWarnings(rule(x))), 0)
}

# A row for each set: its kind, its true k, and whether each rule found that.
score_sets <- function(indices, rules, ...) {
  do.call(rbind, lapply(indices, function(index) {
    set <- make_benchmark_set(index, seed, ...)
    answers <- get_answers(set$x, rules)
    right <- !is.na(answers) & answers == set$k
    cbind(data.frame(kind = set$kind, k = set$k, rows = nrow(set$x)), t(right))
  }))
}

print_table <- function(table) {
  print(knitr::kable(table, "pipe", row.names = FALSE))
}

format_percentages <- function(shares, digits) {
  t(replace(shares, TRUE, sprintf("%.*f%%", digits, 100 * shares)))
}

tabulate_accuracy <- function(scores, label) {
  shares <- colMeans(scores[intersect(names(rules), names(scores))])
  cbind(data.frame(sets = label, count = nrow(scores)), format_percentages(shares, 1L))
}

tabulate_kinds <- function(scores, kinds) {
  do.call(rbind, lapply(kinds, function(kind) {
    tabulate_accuracy(scores[scores$kind == kind, ], kind)
  }))
}

tables <- list(
  simulated = function() {
    scores <- score_sets(1:360, rules)
    print_table(rbind(
      tabulate_accuracy(scores, "all"),
      tabulate_accuracy(scores[scores$k == 1, ], "without groups"),
      tabulate_accuracy(scores[scores$k > 1, ], "with groups"),
      tabulate_kinds(scores, c(null_kinds, group_kinds))
    ))
    print(colSums(!scores[names(rules)]))
  },
  null = function() {
    scores <- score_sets(360 + 3 * 1:600, rules[1])
    print_table(
      rbind(tabulate_accuracy(scores, "all"), tabulate_kinds(scores, null_kinds))
    )
  },
  overlap = function() {
    indices <- setdiff(1:144, 3 * 1:48)
    print_table(do.call(rbind, lapply(c(8, 7, 6, 5, 4, 3), function(gap) {
      scores <- score_sets(indices, rules[1], gap = gap)
      per_group <- cut(scores$rows / scores$k, c(0, 30, 100, Inf))
      shares <- c(all = mean(scores[[4]]), tapply(scores[[4]], per_group, mean))
      cbind(data.frame(gap), format_percentages(shares, 0L))
    })))
  }
)

requested <- intersect(names(tables), arguments)
for (table in tables[if (length(requested) > 0) requested else TRUE]) table()
