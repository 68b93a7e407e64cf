# Runs an analysis over resamples, and accounts for those that failed.

# `job` has the `method` from specify_method(), its `k` (0 if the method chooses), the
# `scheme`, and whatever else `batch` reads; see run_batches(). A batch returns `scores`,
# whose last dimension is the replicate, its `incidents`, and perhaps `totals` to be
# added.
run_resamples <- function(batch, job, reps, streams = FALSE) {
  spec <- job$method
  is_function <- !is_native(spec)
  check_fit_memory(spec, job$scheme, job$k, reps)
  job$method <- as_core_method(spec)
  parts <- if (check_flag(streams) && is_function) {
    run_streams(batch, job, reps)
  } else if (is_function) {
    list(batch(job, reps, FALSE))
  } else {
    run_batches(batch, job, reps)
  }
  join_batches(parts, job$k)
}

# `count` scores for each replicate, and the copies that summarising them makes.
check_score_memory <- function(count, reps) {
  check_memory(
    32 * count * reps, paste("The results of", format_count(reps, "resample")),
    "Lower `reps`."
  )
}

check_fit_memory <- function(method, scheme, k, reps) {
  points <- method$points
  rows <- scheme[["rows"]] %||% floor(points$n * if (scheme$name == "boot") 0.65 else 1)
  copies <- if (scheme$has_whole_rows) 1 else 3
  estimate_memory <- method$estimate_memory %||% function(...) 0
  task_bytes <- 8 * copies * as.double(rows) * (points$input$n_features %||% 0) +
    estimate_memory(method$options, points, rows, pmin(k, rows))
  task_count <- min(get_thread_count(), reps)
  check_memory(
    task_bytes * task_count,
    paste(
      "Clustering", format_count(task_count, "resample"), "of", format_count(rows, "row")
    ),
    "Use fewer rows, columns or starts, or lower `options(steadyclust.threads = )`."
  )
}

join_batches <- function(parts, k) {
  collect_field <- function(...) lapply(parts, `[[`, c(...))
  scores <- parts[[1]]$scores
  shape <- dim(scores)
  sizes <- vapply(collect_field("scores"), function(part) dim(part)[[length(shape)]], 0L)
  if (length(parts) > 1) {
    scores <- unlist(collect_field("scores"))
    dim(scores) <- replace(shape, length(shape), sum(sizes))
  }
  before <- cumsum(sizes) - sizes
  list(
    scores = scores,
    totals = Reduce(function(a, b) Map(`+`, a, b), collect_field("totals")),
    failures = list2DF(list(
      rep = unlist(Map(`+`, collect_field("incidents", "rep"), before)),
      k = replace(k, k == 0, NA)[unlist(collect_field("incidents", "k_index"))],
      reason = unlist(collect_field("incidents", "reason"))
    )),
    unconverged = sum(unlist(collect_field("incidents", "unconverged")))
  )
}

# An error if none of the fits succeeded, and a warning if only some did.
report_failures <- function(failures, fits) {
  if (nrow(failures) == 0) {
    return(invisible())
  }
  reason <- failures$reason[[1]]
  if (nrow(failures) >= fits) {
    abort("resamples", c("Every fit to a resample failed.", x = "{reason}"))
  }
  warn("resamples", c(
    "{describe_failures(failures)}",
    x = "{reason}",
    i = "The result leaves them out, and lists them in `$failures`."
  ))
}

describe_failures <- function(failures) {
  k <- sort(unique(failures$k))
  paste0(
    format_count(nrow(failures), "fit"), " failed",
    if (length(k) > 0) paste(", at k =", format_list(k)), "."
  )
}

# The fields that every resampling result has.
get_run_fields <- function(run, method, reps) {
  list(
    reps = reps, method = method$description, failures = run$failures,
    unconverged = run$unconverged, input = method$points$input,
    metric = method$points$metric, p = method$points$p
  )
}

format_run_notes <- function(result) {
  c(
    if (nrow(result$failures) > 0) {
      paste(describe_failures(result$failures), "See $failures.")
    },
    if (result$unconverged > 0) {
      paste(
        format_count(result$unconverged, "fit"), "stopped at iter.max before converging."
      )
    }
  )
}

# That the best of several k is the highest tried, beyond which a better one may lie.
format_edge_note <- function(k, best, what) {
  if (length(k) > 1 && identical(best, max(k))) {
    paste0(what, " at k = ", best, ", the end of the range, and may improve beyond it.")
  }
}

# The fields of `spec` that the core, and call_on_sample(), read.
as_core_method <- function(spec) {
  c(
    list(
      name = spec$adapter %||% "function", points = spec$points, settings = spec$options
    ),
    if (!is_native(spec)) spec[c("FUN", "call", "noise")]
  )
}
