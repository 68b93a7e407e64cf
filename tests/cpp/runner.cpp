// Defines run_testthat_tests(), which tools/test-cpp.R calls.
#define TESTTHAT_TEST_RUNNER
#include <testthat.h>

// One translation unit, because Catch's header dominates the compile time.
#include "test-distance.h"
#include "test-linalg.h"
#include "test-methods.h"
#include "test-support.h"
#include "test-tree.h"
