#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "skerry/core/types.hpp"

namespace skerry {

struct Interval {
  double low = -kInfinity;
  double high = kInfinity;
  bool low_open = false;
  bool high_open = false;

  bool contains(double x) const;
  std::string text() const;
};

inline Interval closed(double low, double high) { return {low, high}; }
inline Interval half_open(double low, double high) { return {low, high, false, true}; }
inline Interval above(double low, double high = kInfinity) { return {low, high, true, false}; }
inline Interval at_least(double low) { return {low}; }

// One setting, tied to the variable that holds it. The variable's first value is the default.
struct Parameter {
  std::string name;
  std::string help;
  std::string allowed;                            // "in [0, 1)" or "one of a, b"
  std::string default_text;                       // for help
  std::function<bool(const std::string&)> parse;  // false if the text is not allowed
  std::function<std::string()> text;
  std::function<void()> derive;
  bool given = false;

  // For a default that depends on other parameters: `rule` runs after the given ones are set.
  void unless_given(std::string description, std::function<void()> rule);
};

// The flag, TOML key, range check, help line and record of a parameter all come from one `add`.
class Parameters {
 public:
  Parameter& add(std::string name, double& value, Interval range, std::string help);
  Parameter& add(std::string name, Index& value, Interval range, std::string help);

  // The names follow the order of the enumeration (or false, true).
  template <class Enum>
  Parameter& add_choice(std::string name, Enum& value, const std::vector<std::string>& names,
                        std::string help) {
    return add_choice(
        std::move(name), names, std::move(help), [&value] { return static_cast<Index>(value); },
        [&value](Index choice) { value = static_cast<Enum>(choice); });
  }

  // False if there is no such parameter. A value out of range is refused, starting with `where`.
  bool set(const std::string& name, const std::string& value, const std::string& where);

  // Fills in the defaults that depend on other parameters.
  void settle();

  const std::deque<Parameter>& all() const { return parameters_; }

 private:
  Parameter& add_choice(std::string name, const std::vector<std::string>& names, std::string help,
                        const std::function<Index()>& get, const std::function<void(Index)>& put);
  Parameter& append(std::string name, std::string help, Parameter parameter);

  std::deque<Parameter> parameters_;
};

}  // namespace skerry
