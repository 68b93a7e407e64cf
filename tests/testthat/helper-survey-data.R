# A table of `latent/` in the evaluation data, which is not part of the package.
read_survey_file <- function(name) {
  path <- file.path(Sys.getenv("STEADYCLUST_DATA"), "latent", paste0(name, ".csv"))
  testthat::skip_if_not(file.exists(path), "set STEADYCLUST_DATA to the evaluation data")
  utils::read.csv(path)
}
