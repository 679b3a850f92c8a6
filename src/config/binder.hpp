#pragma once

#include <type_traits>

#include "config/settings.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {

// Ties the members of an options struct to settings. Each struct has one function,
// declare(Binder&, Struct&), from which its flags, TOML keys, range checks, help and record follow.
class Binder {
 public:
  // With `from`, members take their values from there; with `to`, they give them.
  explicit Binder(const Settings* from = nullptr, Settings* to = nullptr) : from_(from), to_(to) {}

  Options options;
  std::string heading;  // of the options that follow

  // The member's type gives the option's. The result is for further marks, such as shapes_result.
  template <class T>
  Option& operator()(T& member, const std::string& name, const std::string& placeholder = {},
                     const std::string& help = {}, Interval range = {}) {
    Option& option = options.emplace_back(Option{.name = name,
                                                 .placeholder = placeholder,
                                                 .help = help,
                                                 .range = range,
                                                 .heading = heading});
    tie(member, option);
    return option;
  }

  // For a member that is written as text of its own form.
  template <class T, class Parse, class Print>
  Option& parsed(std::optional<T>& member, Parse parse, Print print, const std::string& name,
                 const std::string& placeholder, const std::string& help) {
    auto text = member ? std::optional<std::string>(print(*member)) : std::nullopt;
    Option& option = (*this)(text, name, placeholder, help);
    if (text && from_ != nullptr) {
      member = prefixing(from_->where(name), [&] { return parse(*text); });
    }
    return option;
  }

 private:
  void tie(bool& member, Option& option);
  void tie(std::string& member, Option& option);  // empty if not given
  void tie(std::optional<std::string>& member, Option& option);
  void tie(std::optional<Index>& member, Option& option);
  void tie(std::optional<double>& member, Option& option);
  void tie(std::vector<std::string>& member, Option& option);
  void tie(std::vector<Index>& member, Option& option);
  void tie(std::vector<double>& member, Option& option);
  void tie(std::vector<Assignment>& member, Option& option);
  template <class Table>
  void tie(std::vector<Table>& member, Option& option);

  template <class T>
  void tie_items(std::vector<T>& items, Option& option, Option::Count count);
  template <class T>
  void tie_item(std::optional<T>& member, Option& option);

  const Settings* from_;
  Settings* to_;
};

template <class Struct>
const Options& options_of() {
  static const Options options = [] {
    Struct members;
    Binder bind;
    declare(bind, members);
    return bind.options;
  }();
  return options;
}

template <class Struct>
Struct from_settings(const Settings& settings, Struct members = {}) {
  Binder bind(&settings);
  declare(bind, members);
  return members;
}

// Refuses a value that is out of its option's range.
template <class Struct>
Settings to_settings(Struct members) {
  Settings settings(options_of<Struct>());
  Binder bind(nullptr, &settings);
  declare(bind, members);
  return settings;
}

// A file's record of the options that shaped it, as TOML.
template <class Struct>
std::string to_record(const Struct& members) {
  return to_settings(members).to_toml();
}

template <class Struct>
Struct from_record(std::string_view toml, const std::string& file) {
  return from_settings<Struct>(Settings::from_toml(options_of<Struct>(), toml, file));
}

// `base`, with whatever is given in `given` laid over it.
template <class Struct>
Struct overlaid(const Struct& base, const Struct& given) {
  Settings settings = to_settings(base);
  settings.overlay(to_settings(given));
  return from_settings(settings, given);
}

template <class Struct>
std::optional<Difference> first_difference(const Struct& before, const Struct& after) {
  return to_settings(before).first_difference(to_settings(after));
}

template <class Table>
void Binder::tie(std::vector<Table>& member, Option& option) {
  option.type = Option::Type::kTables;
  option.children = options_of<Table>();
  if (from_ != nullptr && from_->has(option.name)) {
    member.clear();
    for (const Settings& table : from_->tables(option.name)) {
      member.emplace_back(from_settings<Table>(table)).where = table.where();
    }
  }
  if (to_ == nullptr) return;
  for (const Table& table : member) to_->add_table(option.name, to_settings(table));
}

}  // namespace skerry
