#include "config/settings.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

using Type = Option::Type;

constexpr Index kLongestList = 1'000'000;

[[noreturn]] void refuse_value(const Option& option, const std::string& where,
                               std::string_view given, const char* noun) {
  refuse("{} is \"{}\"; it must be {}{}", where, given, noun, option.range.text());
}

void add_integers(const Option& option, const std::string& where, const std::string& text,
                  std::vector<std::string>& items) {
  const bool may_be_range = option.count == Option::Count::kList && !parse_integer(text);
  const std::size_t dash = may_be_range ? text.find('-', 1) : std::string::npos;
  const auto first = parse_integer(text.substr(0, dash));
  const auto last = dash == std::string::npos ? first : parse_integer(text.substr(dash + 1));
  if (!first || !last || *last < *first || !option.range.contains(static_cast<double>(*first)) ||
      !option.range.contains(static_cast<double>(*last))) {
    refuse_value(option, where, text, "a whole number");
  }
  for (Index n = *first; std::ssize(items) <= kLongestList; ++n) {
    items.push_back(std::to_string(n));
    if (n == *last) return;
  }
  refuse("{} has more than {} values", where, kLongestList);
}

void add_item(const Option& option, const std::string& where, const std::string& text,
              std::vector<std::string>& items) {
  if (option.type == Type::kInteger) {
    add_integers(option, where, std::string(trim(text)), items);
  } else if (option.type == Type::kNumber) {
    const auto number = parse_number(trim(text));
    if (!number || !option.range.contains(*number)) {
      refuse_value(option, where, text, "a finite number");
    }
    items.push_back(fmt::format("{}", *number));
  } else {
    items.push_back(text);
  }
}

Assignment to_assignment(const Option& option, const std::string& text, const std::string& where) {
  const std::size_t equals = option.key_may_hold_equals ? text.rfind('=') : text.find('=');
  if (equals == std::string::npos || equals == 0) {
    refuse("{} is \"{}\"; it must look like {}", where, text, option.placeholder);
  }
  const std::string_view whole = text;
  return {std::string(trim(whole.substr(0, equals))), std::string(trim(whole.substr(equals + 1))),
          where};
}

}  // namespace

Options under_headings(const std::vector<std::pair<std::string, Options>>& groups) {
  Options all;
  for (const auto& [heading, options] : groups) {
    for (const Option& option : options) {
      all.emplace_back(option).heading = heading.empty() ? option.heading : heading;
    }
  }
  return all;
}

const Option& Settings::option(const std::string& name) const {
  const auto found = std::ranges::find(*options_, name, &Option::name);
  if (found == options_->end()) throw std::logic_error("undeclared option " + name);
  return *found;
}

const Settings::Value& Settings::value(const std::string& name) const {
  static const Value nothing;
  const auto found = values_.find(name);
  return found == values_.end() ? nothing : found->second;
}

void Settings::set(const std::string& name, const std::vector<std::string>& given,
                   const std::string& where) {
  const Option& declared = option(name);
  if (declared.type == Type::kPairs) {
    for (const std::string& text : given) set_pair(name, to_assignment(declared, text, where));
  } else if (declared.type == Type::kFlag && given.back() == "false") {
    switched_off_.push_back(name);
    erase(name);
  } else if (declared.type == Type::kFlag && given.back() != "true") {
    refuse("{} is \"{}\"; it must be true or false", where, given.back());
  } else if (declared.count == Option::Count::kOne) {
    set_items(name, {given.back()}, where);
  } else {
    const bool list = declared.count == Option::Count::kList;
    set_items(name, list ? split(join(given, ","), ',') : given, where);
  }
}

void Settings::set_items(const std::string& name, const std::vector<std::string>& items,
                         const std::string& where) {
  const Option& declared = option(name);
  Value parsed;
  parsed.where = where;
  for (const std::string& item : items) add_item(declared, where, item, parsed.items);
  values_[name] = std::move(parsed);
}

void Settings::set_pair(const std::string& name, const Assignment& pair) {
  values_[name].pairs[pair.key] = pair;
  values_[name].where = pair.where;
}

void Settings::overlay(const Settings& other) {
  for (const std::string& name : other.switched_off_) erase(name);
  for (const auto& [name, theirs] : other.values_) {
    Value merged = theirs;
    merged.pairs.merge(values_[name].pairs);
    values_[name] = std::move(merged);
  }
}

std::string Settings::where(const std::string& name) const {
  if (has(name)) return value(name).where;
  return where_.empty() ? "--" + name : where_ + ": " + name;
}

std::optional<std::string> Settings::text(const std::string& name) const {
  return has(name) ? std::optional(value(name).items.front()) : std::nullopt;
}

std::optional<Index> Settings::integer(const std::string& name) const {
  return has(name) ? parse_integer(*text(name)) : std::nullopt;
}

std::vector<std::string> Settings::texts(const std::string& name) const {
  return value(name).items;
}

std::vector<Assignment> Settings::pairs(const std::string& name) const {
  std::vector<Assignment> all;
  for (const auto& [key, assignment] : value(name).pairs) all.push_back(assignment);
  return all;
}

const std::vector<Settings>& Settings::tables(const std::string& name) const {
  return value(name).tables;
}

std::optional<Difference> Settings::first_difference(const Settings& after) const {
  const auto same_table = [](const Settings& a, const Settings& b) {
    return !a.first_difference(b);
  };
  const auto same_pair = [](const auto& a, const auto& b) {
    return a.first == b.first && a.second.value == b.second.value;
  };
  for (const Option& declared : *options_) {
    const Value& ours = value(declared.name);
    const Value& theirs = after.value(declared.name);
    const bool same = ours.items == theirs.items &&
                      std::ranges::equal(ours.pairs, theirs.pairs, same_pair) &&
                      std::ranges::equal(ours.tables, theirs.tables, same_table);
    if (declared.shapes_result && !same) {
      return Difference{declared.name, show(declared.name), after.show(declared.name)};
    }
  }
  return std::nullopt;
}

std::string Settings::show(const std::string& name) const {
  constexpr std::size_t kMostShown = 12;
  std::vector<std::string> items = texts(name);
  for (const Assignment& pair : pairs(name)) items.push_back(pair.key + '=' + pair.value);
  for (const Settings& table : tables(name)) {
    std::vector<std::string> keys;
    for (const auto& [key, held] : table.values_) keys.push_back(key + '=' + table.show(key));
    items.push_back('{' + join(keys, " ") + '}');
  }
  if (items.size() > kMostShown) {
    items.resize(kMostShown);
    items.emplace_back("...");
  }
  return items.empty() ? "not set" : join(items, ", ");
}

}  // namespace skerry
