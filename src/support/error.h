#pragma once

#include <stdexcept>
#include <string>

namespace steady {

// Converted to an R error of class "steadyclust_error_<kind>".
class Error : public std::runtime_error {
 public:
  Error(const char* kind, const std::string& message)
      : std::runtime_error(message), kind_(kind) {}

  const char* get_kind() const { return kind_; }

 private:
  const char* kind_;
};

}  // namespace steady
