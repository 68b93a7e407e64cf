#' @section Threads:
#' `options(steadyclust.threads = 4)` sets the number of threads. By default it is that of
#' [RcppParallel::setThreadOptions()], or else the job's share of the cores from
#' [parallelly::availableCores()]. A forked child, as in [parallel::mclapply()], uses one.
#' Results are `identical()` for any number.
#'
#' @section Instruction sets:
#' The package uses the widest vector instructions that the processor has. The
#' environment variable `STEADYCLUST_SIMD` (`baseline`, `avx2` or `avx512`), set before
#' the package loads, lowers that choice. Labels do not depend on it.
#'
#' @section Progress:
#' Work that takes more than two seconds shows a progress bar in an interactive session,
#' and never while knitting. `options(steadyclust.progress = )` turns it on or off.
#'
#' @section Errors:
#' Every error has the class `steadyclust_error` and a narrower one, such as
#' `steadyclust_error_argument` for a wrong argument, `steadyclust_error_type` for data
#' that is not numeric, `steadyclust_error_missing` for missing or infinite values, and
#' `steadyclust_error_memory` for a job that cannot fit. Warnings have the class
#' `steadyclust_warning`.
#'
#' @keywords internal
#' @useDynLib steadyclust, .registration = TRUE
#' @importFrom Rcpp sourceCpp
#' @importFrom RcppParallel defaultNumThreads
"_PACKAGE"
