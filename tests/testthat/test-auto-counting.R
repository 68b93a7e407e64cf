# Data on which a count of groups has a known right answer.

run_analysis <- function(x, ..., seed = 1) {
  withr::with_seed(seed, suppressMessages(find_clusters(x, ..., reps = 2)))
}

compute_ari <- function(result, expected) {
  cluster_agreement(unname(cluster_labels(result)), unname(expected))$ari
}

find_shared_file <- function(...) {
  path <- file.path(Sys.getenv("STEADYCLUST_DATA"), ...)
  skip_if_not(file.exists(path), "The file is not in STEADYCLUST_DATA.")
  path
}

load_package_data <- function(name, package) {
  skip_if_not_installed(package)
  environment <- new.env()
  utils::data(list = name, package = package, envir = environment)
  environment[[name]]
}

test_that("the mall customers form five groups, and no single-sex segments", {
  mall <- utils::read.csv(find_shared_file("mall.csv"))
  expect_identical(run_analysis(mall[4:5])$k, 5L)
  mixed <- run_analysis(mall[-1], metric = "gower")
  split <- mixed$segments$fit %||% mixed
  expect_lt(compute_ari(split, mall$Gender), 0.05)
})

test_that("no cluster of the ALL leukaemias mixes the B and T lineages", {
  skip_if_not_installed("Biobase")
  leukaemias <- load_package_data("ALL", "ALL")
  lineage <- substr(leukaemias$BT, 1, 1)
  count_mixed <- function(result) {
    sum(apply(table(cluster_labels(result), lineage), 1, min))
  }
  expect_identical(count_mixed(run_analysis(leukaemias)), 0L)
  filtered <- run_analysis(leukaemias, top = 1000, scale = FALSE)
  expect_identical(count_mixed(filtered), 0L)
  subtype <- as.character(leukaemias$mol.biol)
  subtype <- ifelse(subtype %in% c("ALL1/AF4", "E2A/PBX1"), subtype, lineage)
  expect_gt(compute_ari(filtered, subtype), 0.9)
})

test_that("banknotes, thyroid and breast cancer classes are recovered", {
  banknotes <- load_package_data("banknote", "mclust")
  expect_gt(compute_ari(run_analysis(banknotes), banknotes$Status), 0.8)
  thyroid <- load_package_data("thyroid", "mclust")
  result <- run_analysis(thyroid)
  expect_identical(result[c("k", "evidence")], list(k = 3L, evidence = "overlapping"))
  expect_gt(compute_ari(result, thyroid$Diagnosis), 0.55)
  tumours <- load_package_data("wdbc", "mclust")
  expect_gt(compute_ari(run_analysis(tumours[-1]), tumours$Diagnosis), 0.65)
})

test_that("a distinct population of 0.2% is found above the subsampling size", {
  withr::local_seed(1)
  is_rare <- seq_len(50000) <= 100
  x <- matrix(rnorm(150000), ncol = 3) + outer(is_rare, c(20, 0, 0))
  result <- run_analysis(x, k = 1:3)
  expect_identical(result[c("k", "evidence")], list(k = 2L, evidence = "separated"))
  expect_equal(compute_ari(result, is_rare), 1)
  expect_gt(min(result$stability$summary$jaccard), 0.9)
})

test_that("four conditions in triplicate are four groups", {
  withr::local_seed(1)
  condition <- rep(1:4, each = 3)
  x <- matrix(rnorm(400, sd = 4), 4)[condition, ] + rnorm(1200)
  expect_equal(compute_ari(run_analysis(x), condition), 1)
})

test_that("Golub's leukaemias are groups", {
  golub <- readRDS(find_shared_file("labelled", "souto-golub-1999-v2.rds"))
  result <- run_analysis(unname(golub$x), scale = FALSE)
  expect_gt(max(vapply(golub$labels, compute_ari, 0, result = result)), 0.7)
})

test_that("values that differ by rounding error are ties", {
  for (seed in 1:3) {
    withr::local_seed(seed)
    draw <- function(sd, digits) matrix(round(rnorm(800, 50, sd), digits), ncol = 2)
    before <- draw(10, 1)
    expect_identical(fit_auto(round(before + draw(0.2, 1), 1) - before)$k, 1L)
    expect_identical(fit_auto(draw(1, 0) / 3 + draw(1, 0) / 3 + draw(1, 0) / 3)$k, 1L)
  }
})

test_that("a category is not a group", {
  for (seed in 1:3) {
    withr::local_seed(seed)
    x <- data.frame(matrix(rnorm(600), 200), sex = sample(c("F", "M"), 200, TRUE))
    expect_identical(run_analysis(x, metric = "gower")$k, 1L)
    x$region <- sample(letters[1:5], 200, TRUE)
    expect_identical(choose_k(x, fit_pam, 1:3, metric = "gower", reps = 0)$k, 1L)
  }
})

test_that("two long strips are two groups, and one strip is one", {
  count_groups <- function(seed, strip_count, row_count) {
    withr::local_seed(seed)
    strip <- rep(seq_len(strip_count), each = row_count)
    fit_auto(cbind(runif(length(strip), 0, 40), 10 * strip + rnorm(length(strip))))$k
  }
  # A chance gap along a strip of so few rows still splits it for about one seed in ten.
  expect_gte(sum(vapply(1:20, count_groups, 0L, 2, 15) == 2), 17)
  expect_gte(sum(vapply(1:20, count_groups, 0L, 2, 50) == 2), 18)
  expect_gte(sum(vapply(1:20, count_groups, 0L, 1, 30) == 1), 19)
})

test_that("without groups, every part describes the same segments", {
  result <- run_analysis(withr::with_seed(1, matrix(rexp(400), 200)))
  sizes <- result$segments$fit$size
  expect_identical(result[c("k", "evidence")], list(k = 1L, evidence = "none"))
  expect_identical(levels(cluster_labels(result)), "1")
  expect_identical(summary(result)$sizes$size, sizes)
  expect_identical(as.integer(tidy(result)$segment), seq_along(sizes))
  expect_output(print(result), paste("no groups.*", length(sizes), "segments"))
  expect_match(autoplot(result)$labels$title, paste(length(sizes), "segments"))
})

test_that("ten distant groups are returned, whether or not k is given", {
  for (seed in 1:2) {
    withr::local_seed(seed)
    group <- rep(1:10, each = 50)
    x <- rbind(diag(20, 5), diag(-20, 5))[group, ] + rnorm(2500)
    expect_equal(compute_ari(run_analysis(x), group), 1)
    expect_equal(compute_ari(run_analysis(x, k = 10), group), 1)
  }
})

test_that("three repeated points are three groups", {
  x <- rbind(c(1, 1), c(5, 5), c(9, 1))[rep(1:3, 20), ]
  for (seed in 1:5) expect_identical(run_analysis(x, seed = seed)$k, 3L)
})

test_that("imputed means create no groups", {
  withr::local_seed(1)
  ratings <- pmin(pmax(round(2.5 + rnorm(600) + matrix(rnorm(3600), 600) / 2), 1), 4)
  ratings[runif(3600) < 0.15] <- NA
  expect_identical(run_analysis(ratings, na = "impute")$k, 1L)
  election <- utils::read.csv(find_shared_file("latent", "election.csv"))
  expect_identical(
    run_analysis(election, na = "impute")$k, run_analysis(election, na = "omit")$k
  )
})

test_that("raw counts are transformed if declared, and else get a message", {
  colorectal <- readRDS(find_shared_file("omics", "colorectal.rds"))
  withr::local_seed(1)
  expect_message(
    find_clusters(t(colorectal$counts), k = 4, top = 100, reps = 2),
    'transform = "counts"',
    class = "steadyclust_message_counts"
  )
  result <- run_analysis(t(colorectal$counts), k = 4, transform = "counts")
  is_typed <- !is.na(colorectal$type)
  labels <- unname(cluster_labels(result))[is_typed]
  expect_gt(compute_ari(labels, colorectal$type[is_typed]), 0.4)
})

test_that("the counts of sorted blood cells give their types", {
  skip_if_not_installed("SummarizedExperiment")
  cells <- readRDS(find_shared_file("omics", "pbmc-sorted.rds"))
  container <- SummarizedExperiment::SummarizedExperiment(list(counts = cells$counts))
  withr::local_seed(1)
  expect_message(result <- find_clusters(container, reps = 2), "as counts")
  expect_gt(compute_ari(result, cells$type), 0.85)
})
