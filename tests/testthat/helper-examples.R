# The data of the published analyses, built once per run. Tests never download.

skip_without_example <- function(name) {
  if (name == "nci60") {
    return(testthat::skip_if_not_installed("ISLR2"))
  }
  files <- switch(name,
    wellbeing = c("students.csv", "semesters.csv", "questionnaire.csv"),
    tcga_brca_subset = c(
      "tcga_brca_sample_metadata.csv", "brcaExampleTumorExpression.rda"
    )
  )
  testthat::skip_if(
    any(lengths(lapply(files, find_local_example_file)) == 0),
    sprintf(
      'example data is absent: run example_data("%s") once, or set STEADYCLUST_DATA', name
    )
  )
}

get_cached_example <- function(name, build) {
  value <- NULL
  function() {
    if (is.null(value)) {
      skip_without_example(name)
      value <<- build(example_data(name))
    }
    value
  }
}

# `raw`: 599 students by 7 measures. `x`: the same, prepared. `students`: their other
# facts.
wellbeing_profiles <- get_cached_example("wellbeing", function(study) {
  ids <- study$students$student_id
  answers <- study$questionnaire[match(ids, study$questionnaire$student_id), ]
  answers$stress_4 <- 6 - answers$stress_4
  habit <- function(name) {
    by_student <- factor(study$semesters$student_id, ids)
    as.vector(tapply(study$semesters[[name]], by_student, mean, na.rm = TRUE))
  }
  item_mean <- function(name) {
    unname(rowMeans(answers[startsWith(names(answers), name)], na.rm = TRUE))
  }
  raw <- data.frame(
    sapply(c("sleep_hours", "study_hours", "caffeine_mg", "exercise_days"), habit),
    sapply(c("stress", "support", "satisfaction"), item_mean),
    row.names = ids
  )
  complete <- stats::complete.cases(raw)
  raw <- raw[complete, ]
  list(raw = raw, x = prepare_features(raw), students = study$students[complete, ])
})

add_components <- function(data, rank) {
  pca <- fit_pca(data$expression, scale. = TRUE, rank. = rank)
  c(data, list(pca = pca, x = pca$x))
}

# `expression`, `metadata`, `pca`, and its scores `x`: 490 by 50.
tcga_components <- get_cached_example("tcga_brca_subset", function(tcga) {
  add_components(tcga, 50)
})

# The same for the 63 lines of known `metadata$type`: 63 by 15.
nci60_components <- get_cached_example("nci60", function(nci60) {
  known <- !is.na(nci60$metadata$type)
  add_components(lapply(nci60, function(table) table[known, ]), 15)
})
