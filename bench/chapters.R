# Rscript bench/chapters.R [--dry] [--rounds=3]
# Times the whole computation of each teaching analysis, from its loaded data to its
# figures, with the reference packages and with steadyclust. Neither side draws plots.

library(steadyclust)
for (file in c("timing.R", "document.R")) source(file.path("bench", file))

# Compiling the analyses part of the way through would be timed as if it were their work.
invisible(compiler::enableJIT(0))

# The analyses are those that the tests hold to their figures.
analyses <- new.env(parent = asNamespace("steadyclust"))
for (topic in c("examples", "resample", "toolkits", "chapters")) {
  sys.source(sprintf("tests/testthat/helper-%s.R", topic), analyses)
}

define_chapter <- function(name, against, target, data, run, tolerance = 1e-8) {
  list(
    name = name, against = against, target = target, data = data,
    peer = function(x) run(analyses$reference_toolkit, x),
    ours = function(x) run(analyses$steady_toolkit, x),
    agree = function(peer, ours) all.equal(peer, ours, tolerance = tolerance)
  )
}

load_wellbeing <- function() {
  example_data("wellbeing") # Downloads it if need be, which the tests' helper never does.
  analyses$wellbeing_profiles()$raw
}

load_nci60_layouts <- function() {
  nci60 <- example_data("nci60")
  c(nci60, list(wide = analyses$make_genes_by_samples(nci60$expression)))
}

chapters <- list(
  define_chapter(
    "TCGA BRCA, subset cohort, 490 x 1,491", "stats, cluster, mclust, dbscan", 8,
    function() example_data("tcga_brca_subset"), analyses$run_tcga_chapter
  ),
  define_chapter(
    "Student wellbeing with its exercises, 599 x 7", "stats, cluster, mclust, dbscan", 15,
    load_wellbeing, analyses$run_wellbeing_chapter, tolerance = 1e-6
  ),
  define_chapter(
    "NCI60, choosing and assessing clusters, 63 x 6,830",
    "stats, cluster, mclust, aricode, fpc, ConsensusClusterPlus", 15,
    function() example_data("nci60"), analyses$run_nci60_chapter
  ),
  define_chapter(
    "NCI60, the labs and the genes-by-samples table, 64 x 6,830", "stats, mclust", 15,
    load_nci60_layouts,
    function(use, x) {
      list(analyses$run_nci60_labs(use, x), analyses$run_nci60_samples(use, x$wide))
    }
  )
)

arguments <- commandArgs(trailingOnly = TRUE)
rounds <- parse_round_count(arguments)

load_references()
lines <- table_head(
  "analysis", "references", "references, s", "steadyclust, s", "ratio"
)
writeLines(lines)
for (case in chapters) {
  seconds <- time_alternately(case, case$data(), rounds)
  ratio <- seconds[["peer"]] / seconds[["ours"]]
  row <- table_row(
    case$name, case$against, vapply(seconds, show_number, ""),
    show_ratio(ratio)
  )
  writeLines(paste(row, format_target(paste0(case$target, "x"), ratio >= case$target)))
  lines <- c(lines, row)
}
if (!"--dry" %in% arguments) write_section("chapters", lines)
