# Classed conditions, blamed on the call that the user wrote. Messages are cli templates:
# put users' text in by interpolation ("{.val {name}}"), never by pasting.

abort <- function(kind, message, ..., .envir = parent.frame(), .call = find_user_call()) {
  cli::cli_abort(
    message, ...,
    class = c(paste0("steadyclust_error_", kind), "steadyclust_error"),
    call = .call, .envir = .envir
  )
}

# Warnings and messages come from calls that succeed, at times in a loop, and cli's
# styling would take longer than most fits. So their templates have plurals but no markup.
warn <- function(kind, message, .envir = parent.frame()) {
  warning(new_condition("warning", kind, format_bullets(message, .envir)))
}

inform <- function(kind, message, .envir = parent.frame()) {
  message(new_condition("message", kind, paste0(format_bullets(message, .envir), "\n")))
}

new_condition <- function(type, kind, text) {
  structure(
    list(message = text, call = NULL),
    class = c(paste0("steadyclust_", type, c(paste0("_", kind), "")), type, "condition")
  )
}

format_bullets <- function(templates, envir) {
  lines <- vapply(templates, cli::pluralize, "", .envir = envir)
  if (length(lines) > 1) {
    marks <- c(x = cli::symbol$cross, i = cli::symbol$info, "!" = "!")
    lines[-1] <- paste(marks[names(lines)[-1]], lines[-1])
  }
  paste(strwrap(lines, getOption("width"), exdent = 2), collapse = "\n")
}

# The core calls this from outside the chain of callers, so the search for the user's call
# starts from the binding that entered the core.
abort_core <- function(kind, message) {
  binding <- max(Filter(is_package_frame, seq_len(sys.nframe() - 1)))
  abort(kind, "{message}", .call = find_user_call(binding))
}

is_package_frame <- function(frame) {
  namespace <- environment(sys.function(frame))
  !is.null(namespace) && identical(topenv(namespace), topenv()) && isNamespace(namespace)
}

# The outermost of our functions among the callers. In f(g(x)), f is not a caller of g.
find_user_call <- function(frame = sys.parent()) {
  parents <- sys.parents()
  call <- NULL
  while (frame > 0) {
    if (is_package_frame(frame)) call <- sys.call(frame)
    frame <- if (parents[[frame]] < frame) parents[[frame]] else 0
  }
  call
}
