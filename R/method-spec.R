# Resolves `FUN` and `...` to a method specification.

check_function <- function(FUN) {
  found <- if (is_string(FUN)) {
    get0(FUN, globalenv(), mode = "function") %||% get0(FUN, topenv(), mode = "function")
  }
  if (!is.function(found %||% FUN)) {
    abort_argument(FUN, "a function such as `fit_kmeans`, or its name", "FUN")
  }
  found %||% FUN
}

# The arguments of define_method(), as a list. A plain function may accept anything.
get_method_definition <- function(FUN) {
  definition <- attr(FUN, "method", exact = TRUE)
  if (is.environment(definition)) {
    return(c(as.list(definition), is_defined = TRUE))
  }
  list(
    name = "your function", inputs = c("features", "distances"), k = "optional",
    is_rotation_invariant = FALSE, max_components = 50, is_defined = FALSE
  )
}

# The definition of `FUN`, with these fields:
# - `points` and `options`: the checked data and arguments.
# - `description`: the method and its options, in words.
# - `call(x, k)`: `FUN` with `arguments` bound.
# - `noise`: the label that marks noise where `FUN` returns plain labels.
specify_method <- function(x, FUN, arguments, noise = NULL, needs_k = TRUE) {
  check_supplied(x, "x")
  FUN <- check_function(FUN)
  check_noise_label(noise)
  check_method_arguments(FUN, arguments, sys.function(sys.parent()))
  spec <- get_method_definition(FUN)
  if (needs_k && spec$k == "none") {
    abort("argument", c(
      "This compares numbers of clusters, and {.arg FUN} finds its own.",
      i = "Assess such a method with {.fn bootstrap_stability}."
    ))
  }
  if (is.null(spec$parse_options)) {
    mold <- if ("distances" %in% spec$inputs) mold_points else mold_features
    spec$points <- mold(x, finite = FALSE)
  } else {
    spec[c("points", "options")] <- parse_method_arguments(x, FUN, spec, arguments)
  }
  if (identical(spec$points$metric, "gower") && !spec$points$stored) {
    spec$points <- new_stored_points(compute_dist(spec$points), spec$points$input)
  }
  describe <- spec[["describe"]] %||% function(options, points) spec$name
  spec$description <- describe(spec$options, spec$points)
  spec[c("FUN", "call", "noise")] <- list(FUN, bind_arguments(FUN, arguments), noise)
  structure(spec, class = "steady_method_spec")
}

# `arguments` go to `FUN`, unless they are aliases for arguments of `caller`.
check_method_arguments <- function(FUN, arguments, caller) {
  own <- names(formals(args(FUN)))[-1]
  definition <- get_method_definition(FUN)
  if (definition$is_defined && definition$k %in% c("required", "optional")) own <- own[-1]
  unknown <- setdiff(names(arguments), own)
  report_alias(unknown, c(names(formals(caller)), if (definition$is_defined) own))
  if ("seed" %in% unknown) {
    abort("argument", c("There is no argument {.arg seed}.", i = "Call {.fn set.seed}."))
  }
}

# Matches `arguments` as a call of `FUN` would, with its defaults, and returns the points
# and the options.
parse_method_arguments <- function(x, FUN, definition, arguments) {
  defaults <- formals(FUN)[-seq_len(if (definition$k %in% c("cut", "none")) 1 else 2)]
  mold <- definition$mold
  if (is.null(mold) && "distances" %in% definition$inputs) {
    mold <- function(x, metric = NULL, p = 2) mold_metric_points(x, metric, p)
    if ("metric" %in% names(defaults)) defaults["metric"] <- list(NULL)
  }
  mold <- mold %||% function(x) mold_features(x)
  # The call `target(first, a = a, b = b)`, for the arguments that `FUN` has too.
  build_call <- function(target, first) {
    names <- intersect(names(defaults), names(formals(target))[-1])
    rlang::call2(target, first, !!!rlang::syms(rlang::set_names(names)))
  }
  mold_call <- build_call(mold, quote(.data))
  parse_call <- build_call(definition$parse_options, quote(.points))
  accepted <- defaults[names(defaults) %in% c(names(mold_call), names(parse_call))]
  body <- call(
    "{", rlang::call2(check_dots_empty, quote(...)),
    call("<-", quote(.points), mold_call),
    call("list", quote(.points), parse_call)
  )
  formals <- c(as.list(accepted), list(... = rlang::missing_arg()))
  parse <- rlang::new_function(formals, body, rlang::env(environment(FUN), .data = x))
  do.call(parse, arguments, quote = TRUE)
}

is_native <- function(spec) !is.null(spec$adapter)

# Whether `spec` gives the same clusters after the data is rotated and shifted.
is_rotation_invariant <- function(spec) {
  spec$is_rotation_invariant && identical(spec$points$metric, "euclidean")
}

# Calls the method on all of `x`. A plain function gets a matrix or a `dist`.
fit_method <- function(spec, x, k = NULL) {
  if (!spec$is_defined) x <- spec$points$values
  spec$call(x, if (spec$k != "cut") k)
}

# A function of the data and k alone. It retains nothing else, since it may be sent to a
# worker.
bind_arguments <- function(FUN, arguments) {
  bind <- function(...) {
    list(...)
    function(.data, .k = NULL) if (is.null(.k)) FUN(.data, ...) else FUN(.data, .k, ...)
  }
  force(FUN)
  do.call(bind, arguments, quote = TRUE)
}

# `FUN` and `arguments` for a stability function, which would take an argument such as
# `noise` or `index` for its own. A native method's argument names never collide.
protect_arguments <- function(FUN, arguments) {
  definition <- get_method_definition(FUN)
  if (!is.null(definition$adapter) || length(arguments) == 0) {
    return(list(FUN = FUN, arguments = arguments))
  }
  bound <- bind_arguments(FUN, arguments)
  if (definition$is_defined) {
    bound <- define_method(
      bound, definition$name, inputs = definition$inputs, k = definition$k
    )
  }
  list(FUN = bound, arguments = list())
}

describe_metric <- function(points) {
  paste(if (points$stored) "the given" else points$metric, "distances")
}
