# The services that the core needs from the R session: threads, progress and memory.

get_thread_count <- function() {
  thread_count <- getOption("steadyclust.threads")
  if (!is.null(thread_count)) {
    return(check_count(thread_count, max = 1024, arg = "options(steadyclust.threads)"))
  }
  thread_count <- strtoi(Sys.getenv("RCPP_PARALLEL_NUM_THREADS"), 10L)
  if (is.na(thread_count) || thread_count < 1) thread_count <- get_available_cores()
  is_check <- nzchar(Sys.getenv("_R_CHECK_PACKAGE_NAME_"))
  if (is_check) min(thread_count, 2L) else thread_count
}

core_count_cache <- new.env(parent = emptyenv())

# parallelly takes milliseconds to read the cgroup, the scheduler's variables and nproc.
# Its result is cached until the process or an option that futures set changes.
get_available_cores <- function() {
  key <- list(
    Sys.getpid(), Sys.getenv("SLURM_CPUS_PER_TASK"), getOption("mc.cores"),
    getOption("parallelly.availableCores.max"),
    getOption("parallelly.availableCores.fallback"),
    getOption("parallelly.availableCores.custom")
  )
  if (!identical(key, core_count_cache$key)) {
    core_count_cache$value <- if (parallelly::isForkedChild()) {
      1L
    } else {
      as.integer(min(parallelly::availableCores(), defaultNumThreads()))
    }
    core_count_cache$key <- key
  }
  core_count_cache$value
}

# Updates `bar`, or starts one if it is NULL, and returns it. cli hides it for its
# first two seconds.
show_progress <- function(bar, label, fraction_done) {
  is_enabled <- getOption("steadyclust.progress", interactive())
  if (!isTRUE(is_enabled) || isTRUE(getOption("knitr.in.progress"))) {
    return(bar)
  }
  if (is.null(bar)) {
    bar <- cli::cli_progress_bar(
      format = "{cli::pb_status} {cli::pb_bar} {cli::pb_percent}", total = 1000,
      current = FALSE, auto_terminate = FALSE, .auto_close = FALSE
    )
  }
  cli::cli_progress_update(set = floor(1000 * fraction_done), status = label, id = bar)
  bar
}

close_progress <- function(bar) {
  if (!is.null(bar)) cli::cli_progress_done(id = bar)
}

# Refuses a job before it starts. `what` and `remedy` are plain text.
check_memory <- function(bytes, what, remedy = NULL) {
  if (bytes < 5e7 || bytes < cpp_get_available_memory()) {
    return(invisible())
  }
  gc()
  available <- cpp_get_available_memory()
  if (bytes >= available) {
    abort("memory", c(
      "{what} would take {format_bytes(bytes)} of memory.",
      x = "Only {format_bytes(available)} is available.",
      i = if (!is.null(remedy)) "{remedy}"
    ), bytes = bytes, available = available)
  }
}

# The bytes of a `dist` of n points.
estimate_dist_memory <- function(n) 4 * as.double(n) * (n - 1)
