# Replicates in batches, here or on the workers of a future plan.

# batch(job, reps, draws_only) runs `reps` replicates from the generator's current state.
# With `draws_only` it makes their draws and fits nothing, which tells this process the
# state in which each worker must start. Returns the batches' results, in order.
run_batches <- function(batch, job, reps) {
  workers <- min(get_worker_count(), reps)
  if (workers < 2 || !is_generator_portable()) {
    return(list(batch(job, reps, FALSE)))
  }
  if (is.null(get_generator_state())) stats::runif(1)
  shares <- lapply(partition_tasks(reps, workers), function(share) {
    start <- get_generator_state()
    batch(job, length(share), TRUE)
    list(states = list(start), reps = length(share))
  })
  unlist(run_on_workers(batch, job, shares), recursive = FALSE)
}

# Each replicate on a stream of its own, whose start is drawn from the user's.
run_streams <- function(batch, job, reps) {
  lecuyer <- 10407L
  states <- list(c(lecuyer, sample.int(.Machine$integer.max, 6)))
  for (i in seq_len(reps - 1)) states[[i + 1]] <- parallel::nextRNGStream(states[[i]])
  workers <- min(get_worker_count(), reps)
  if (workers < 2) {
    return(run_from_states(batch, job, states, 1L))
  }
  shares <- lapply(partition_tasks(reps, workers), function(share) {
    list(states = states[share], reps = 1L)
  })
  unlist(run_on_workers(batch, job, shares), recursive = FALSE)
}

partition_tasks <- function(reps, workers) {
  unname(split(seq_len(reps), ceiling(seq_len(reps) * as.double(workers) / reps)))
}

get_worker_count <- function() {
  if (isNamespaceLoaded("future")) future::nbrOfWorkers() else 1
}

get_generator_state <- function() globalenv()[[".Random.seed"]]

set_generator_state <- function(state) {
  if (!is.null(state)) {
    assign(".Random.seed", state, envir = globalenv())
  } else if (!is.null(get_generator_state())) {
    rm(".Random.seed", envir = globalenv())
  }
}

# These generators keep part of their state outside .Random.seed.
is_generator_portable <- function() !any(RNGkind() %in% c("user-supplied", "Box-Muller"))

# A batch from each state of the generator, which is then restored.
run_from_states <- function(batch, job, states, reps) {
  before <- get_generator_state()
  bar <- NULL
  on.exit({
    set_generator_state(before)
    close_progress(bar)
  })
  lapply(seq_along(states), function(i) {
    if (i > 1) bar <<- show_progress(bar, "Resamples", (i - 1) / length(states))
    set_generator_state(states[[i]])
    batch(job, reps, FALSE)
  })
}

# What a worker runs. future gives a worker that shares its machine one core.
run_worker_task <- function(batch, job, share, threads) {
  threads <- threads %||% as.integer(future::availableCores())
  before <- options(steadyclust.threads = threads, steadyclust.progress = FALSE)
  on.exit(options(before))
  run_from_states(batch, job, share$states, share$reps)
}

# One future per worker, so that each receives the data once.
run_on_workers <- function(batch, job, shares) {
  threads <- getOption("steadyclust.worker_threads")
  if (!is.null(threads)) {
    check_count(threads, max = 1024, arg = "options(steadyclust.worker_threads)")
  }
  job$stop_file <- tempfile("steadyclust-stop-")
  state <- get_generator_state()
  finished <- FALSE
  before <- options(future.globals.maxSize = getOption("future.globals.maxSize", Inf))
  on.exit({
    options(before)
    set_generator_state(state)
    if (!finished) file.create(job$stop_file)
  })
  needs <- find_function_dependencies(job$method$FUN)
  results <- tryCatch(
    collect_futures(lapply(shares, function(share) {
      task <- list(run = run_worker_task, arguments = list(batch, job, share, threads))
      future::future(
        quote(do.call(.steadyclust_task$run, .steadyclust_task$arguments)),
        substitute = FALSE, envir = globalenv(), seed = NULL,
        globals = c(list(.steadyclust_task = task), needs$globals),
        packages = c("steadyclust", needs$packages)
      )
    })),
    FutureError = function(error) {
      abort("worker", c(
        "A worker was lost before it finished its resamples, so there is no result.",
        i = "It may have run out of memory or time, or lack the steadyclust package.",
        i = "Set {.fn future::plan} again to get new workers."
      ), parent = error)
    }
  )
  finished <- TRUE
  results
}

# The variables and packages that a user's function refers to.
find_function_dependencies <- function(FUN) {
  if (is.null(FUN)) {
    return(list())
  }
  found <- future::getGlobalsAndPackages(quote(FUN), envir = environment())
  globals <- as.list(unclass(found$globals))
  list(globals = globals[names(globals) != "FUN"], packages = found$packages)
}

# Collects each value when it resolves, so that an error on any worker ends the wait.
collect_futures <- function(futures) {
  results <- vector("list", length(futures))
  waiting <- seq_along(futures)
  bar <- NULL
  on.exit(close_progress(bar))
  while (length(waiting) > 0) {
    ready <- waiting[vapply(futures[waiting], future::resolved, NA)]
    results[ready] <- lapply(futures[ready], future::value)
    waiting <- setdiff(waiting, ready)
    bar <- show_progress(bar, "Workers", 1 - length(waiting) / length(futures))
    if (length(ready) == 0) Sys.sleep(0.02)
  }
  results
}
