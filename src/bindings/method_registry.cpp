#include "bindings/method_registry.h"

#include <map>
#include <utility>

#include "support/error.h"

namespace steady::r {

namespace {

std::map<std::string, AdapterFactory>& get_registry() {
  static std::map<std::string, AdapterFactory> registry;
  return registry;
}

}  // namespace

void register_adapter(const char* name, AdapterFactory factory) {
  get_registry().emplace(name, std::move(factory));
}

std::unique_ptr<resample::Method> make_registered_adapter(
    const std::string& name, const resample::MethodSetup& setup,
    const Rcpp::List& settings) {
  const auto entry = get_registry().find(name);
  if (entry == get_registry().end()) {
    throw Error("argument", "No native method is registered as \"" + name + "\".");
  }
  return entry->second(setup, settings);
}

}  // namespace steady::r
