# Seconds per call, and the last value. Quick calls are repeated for a steady reading.
time_call <- function(f, x, at_least = 0.2) {
  gc(full = at_least >= 0.2)
  calls <- 0
  seconds <- 0
  while (seconds < at_least) {
    value <- NULL
    set.seed(1)
    start <- Sys.time()
    value <- f(x)
    seconds <- seconds + as.double(Sys.time() - start, units = "secs")
    calls <- calls + 1
  }
  list(seconds = seconds / calls, value = value)
}

# Median seconds of the peer and of the package, taken in turn. A peer that takes more
# than `long` seconds is steady enough to be timed once.
time_alternately <- function(case, x, rounds, at_least = 0.2, long = 10) {
  # Making the data uses the generator, so it must not wait for the first timed call.
  force(x)
  peer_seconds <- our_seconds <- numeric()
  for (round in seq_len(rounds)) {
    if (all(peer_seconds < long)) {
      peer <- time_call(case$peer, x, at_least)
      peer_seconds <- c(peer_seconds, peer$seconds)
      # OpenBLAS's threads spin for a moment after a call, and would take a core.
      Sys.sleep(at_least)
    }
    ours <- time_call(case$ours, x, at_least)
    our_seconds <- c(our_seconds, ours$seconds)
    if (round == 1 && !isTRUE(case$agree(peer$value, ours$value))) {
      stop("The answers differ in case ", case$name, call. = FALSE)
    }
    peer <- ours <- NULL
  }
  c(peer = median(peer_seconds), ours = median(our_seconds))
}

# Loading a reference is no part of its time.
load_references <- function() {
  references <- c(
    "aricode", "cluster", "ConsensusClusterPlus", "dbscan", "fpc", "mclust", "withr"
  )
  invisible(lapply(references, loadNamespace))
}

parse_round_count <- function(arguments) {
  given <- sub(".*=", "", grep("^--rounds=", arguments, value = TRUE))
  as.integer(c(given, 3)[[1]])
}

# The instruction sets that this machine has.
get_simd_levels <- function() {
  levels <- c("baseline", "avx2", "avx512")
  levels[seq_len(match(steadyclust:::cpp_get_simd_level(), levels))]
}

get_peak_memory_gb <- function() {
  line <- grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
  as.double(gsub("\\D", "", line)) * 1024 / 1e9
}

show_number <- function(x, digits = 2) {
  format(signif(x, digits), scientific = FALSE, big.mark = ",", drop0trailing = TRUE)
}

show_ratio <- function(x) paste0(if (x < 10) sprintf("%.1f", x) else floor(x), "x")
