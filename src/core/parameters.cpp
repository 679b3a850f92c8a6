#include "skerry/core/parameters.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

template <class Number, class Parse>
Parameter numeric(Number& value, Interval range, Parse parse, const char* noun) {
  Parameter parameter;
  parameter.allowed = noun + range.text();
  parameter.parse = [&value, range, parse](const std::string& text) {
    const auto number = parse(text);
    if (!number || !range.contains(static_cast<double>(*number))) return false;
    value = *number;
    return true;
  };
  parameter.text = [&value] { return fmt::format("{}", value); };
  return parameter;
}

}  // namespace

bool Interval::contains(double x) const {
  return std::isfinite(x) && (low_open ? x > low : x >= low) && (high_open ? x < high : x <= high);
}

std::string Interval::text() const {
  if (low == -kInfinity && high == kInfinity) return "";
  if (high == kInfinity) return fmt::format(" {} {}", low_open ? "above" : "of at least", low);
  return fmt::format(" in {}{}, {}{}", low_open ? '(' : '[', low, high, high_open ? ')' : ']');
}

void Parameter::unless_given(std::string description, std::function<void()> rule) {
  default_text = std::move(description);
  derive = std::move(rule);
}

Parameter& Parameters::add(std::string name, double& value, Interval range, std::string help) {
  return append(std::move(name), std::move(help), numeric(value, range, parse_number, "a number"));
}

Parameter& Parameters::add(std::string name, Index& value, Interval range, std::string help) {
  return append(std::move(name), std::move(help),
                numeric(value, range, parse_integer, "a whole number"));
}

Parameter& Parameters::add_choice(std::string name, const std::vector<std::string>& names,
                                  std::string help, const std::function<Index()>& get,
                                  const std::function<void(Index)>& put) {
  Parameter parameter;
  parameter.allowed = "one of " + join(names, ", ");
  parameter.parse = [names, put](const std::string& text) {
    const auto found = std::ranges::find(names, text);
    if (found != names.end()) put(found - names.begin());
    return found != names.end();
  };
  parameter.text = [names, get] { return names[get()]; };
  return append(std::move(name), std::move(help), std::move(parameter));
}

Parameter& Parameters::append(std::string name, std::string help, Parameter parameter) {
  parameter.name = std::move(name);
  parameter.help = std::move(help);
  parameter.default_text = parameter.text();
  return parameters_.emplace_back(std::move(parameter));
}

bool Parameters::set(const std::string& name, const std::string& value, const std::string& where) {
  const auto found = std::ranges::find(parameters_, name, &Parameter::name);
  if (found == parameters_.end()) return false;
  if (!found->parse(value)) {
    refuse("{}: {} is \"{}\"; it must be {} (default {})", where, name, value, found->allowed,
           found->default_text);
  }
  found->given = true;
  return true;
}

void Parameters::settle() {
  for (Parameter& parameter : parameters_) {
    if (!parameter.given && parameter.derive) parameter.derive();
  }
}

}  // namespace skerry
