// Maps the name of a native method to its resampling adapter. A method's binding file
// registers itself with one namespace-scope constant:
//
//   const r::MethodRegistration kRegistration("kmeans", parse_kmeans_options,
//                                             resample::make_kmeans_adapter);
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "adapter/method.h"
#include "bindings/support.h"

namespace steady::r {

using AdapterFactory = std::function<std::unique_ptr<resample::Method>(
    const resample::MethodSetup& setup, const Rcpp::List& settings)>;

void register_adapter(const char* name, AdapterFactory factory);

struct MethodRegistration {
  // `parse_options(settings)` returns the method's typed options, and is the parser that
  // the direct fit uses. `make_adapter(setup, options)` returns the adapter.
  template <typename Parser, typename Factory>
  MethodRegistration(const char* name, Parser parse_options,
                     Factory make_adapter) noexcept {
    register_adapter(name,
                     [=](const resample::MethodSetup& setup, const Rcpp::List& settings) {
                       return make_adapter(setup, parse_options(settings));
                     });
  }
};

// Throws if no method is registered under `name`.
std::unique_ptr<resample::Method> make_registered_adapter(
    const std::string& name, const resample::MethodSetup& setup,
    const Rcpp::List& settings);

}  // namespace steady::r
