#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "config/settings.hpp"
#include "core/text.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

using Type = Option::Type;

// toml++ limits the nesting of values, but recurses without limit into a.b.c.d...
void check_key_depth(std::string_view text, const std::string& file) {
  constexpr Index kDeepestKey = 256;
  Index dots = 0;
  Index line = 1;
  for (const char c : text) {
    line += c == '\n' ? 1 : 0;
    dots = c == '\n' || c == ',' || c == '=' ? 0 : dots + (c == '.' ? 1 : 0);
    if (dots > kDeepestKey) refuse("{}:{}: a key has more than {} parts", file, line, kDeepestKey);
  }
}

std::string scalar_text(const toml::node& node, const std::string& where) {
  if (const auto* text = node.as_string()) return unescape_bytes(text->get());
  if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
  if (const auto* number = node.as_floating_point()) return fmt::format("{}", number->get());
  if (const auto* truth = node.as_boolean()) return truth->get() ? "true" : "false";
  refuse("{} must be a number, true, false or text in quotes", where);
}

template <class Insert>
void insert_typed(Type type, const std::string& item, Insert insert) {
  if (type == Type::kFlag) return insert(true);
  if (type == Type::kInteger) return insert(parse_integer(item).value());
  if (type == Type::kNumber) return insert(parse_number(item).value());
  insert(escape_bytes(item));
}

toml::table to_table(const Settings& settings, const Options& options) {
  toml::table table;
  for (const Option& option : options) {
    if (!option.shapes_result || !settings.has(option.name)) continue;
    if (option.type == Type::kPairs) {
      toml::table pairs;
      for (const Assignment& pair : settings.pairs(option.name)) {
        pairs.insert(escape_bytes(pair.key), escape_bytes(pair.value));
      }
      table.insert(option.name, std::move(pairs));
    } else if (option.type != Type::kTables && option.count == Option::Count::kOne) {
      insert_typed(option.type, *settings.text(option.name),
                   [&](auto value) { table.insert(option.name, value); });
    } else {
      toml::array array;
      for (const Settings& child : settings.tables(option.name)) {
        array.push_back(to_table(child, option.children));
      }
      for (const std::string& item : settings.texts(option.name)) {
        insert_typed(option.type, item, [&](auto value) { array.push_back(value); });
      }
      table.insert(option.name, std::move(array));
    }
  }
  return table;
}

}  // namespace

class TomlReader {
 public:
  TomlReader(const Options& options, std::string file) : top_(options), file_(std::move(file)) {}

  void read(const toml::table& table, Settings& settings) const {
    for (const auto& [key, node] : table) {
      const Option& option = find_option(settings.options(), key);
      const std::string where = fmt::format("{}: {}", place(key.source()), option.name);
      if (option.type == Type::kTables) {
        read_tables(option, node, where, settings);
      } else if (option.type == Type::kPairs && node.is_table()) {
        read_pairs(option, *node.as_table(), "", settings);
        if (settings.has(option.name)) settings.values_[option.name].where = where;
      } else if (node.is_array()) {
        read_array(option, *node.as_array(), where, settings);
      } else {
        settings.set(option.name, {scalar_text(node, where)}, where);
      }
    }
  }

  std::string place(const toml::source_region& source) const {
    return fmt::format("{}:{}", file_, source.begin.line);
  }

 private:
  const Option& find_option(const Options& options, const toml::key& key) const {
    std::string name(key.str());
    std::ranges::replace(name, '_', '-');
    std::vector<std::string> names;
    for (const Option& option : options) {
      if (option.name == name) return option;
      if (!option.help.empty()) names.push_back(option.name);
    }
    if (std::ranges::count(top_, name, &Option::name) > 0) {
      refuse("{}: {} belongs above the first [[table]]; here it is part of one",
             place(key.source()), key.str());
    }
    refuse("{}: there is no setting \"{}\" here; {}", place(key.source()), key.str(),
           suggest(name, names));
  }

  void read_tables(const Option& option, const toml::node& node, const std::string& where,
                   Settings& settings) const {
    if (!node.is_array_of_tables()) {
      refuse("{} must be written as [[{}]] tables", where, option.name);
    }
    Settings::Value& value = settings.values_[option.name];
    value.where = where;
    for (const toml::node& table : *node.as_array()) {
      read(*table.as_table(), value.tables.emplace_back(option.children, place(table.source())));
    }
  }

  void read_pairs(const Option& option, const toml::table& table, const std::string& prefix,
                  Settings& settings) const {
    for (const auto& [key, node] : table) {
      const std::string name = prefix + unescape_bytes(key.str());
      const std::string where = place(key.source());
      if (node.is_table()) {
        read_pairs(option, *node.as_table(), name + '.', settings);
      } else {
        const std::string at = fmt::format("{}: {}", where, name);
        std::vector<std::string> items;
        if (node.is_array() && option.value_may_be_list) {
          for (const toml::node& item : *node.as_array()) items.push_back(scalar_text(item, at));
        } else {
          items = {scalar_text(node, at)};
        }
        const std::string value = join(items, ",");
        settings.set_pair(option.name, {name, std::string(trim(value)), where});
      }
    }
  }

  static void read_array(const Option& option, const toml::array& array, const std::string& where,
                         Settings& settings) {
    if (option.count == Option::Count::kOne && option.type != Type::kPairs) {
      refuse("{} takes one value, not a list", where);
    }
    std::vector<std::string> items;
    for (const toml::node& item : array) items.push_back(scalar_text(item, where));
    if (items.empty()) return;
    if (option.type == Type::kPairs) return settings.set(option.name, items, where);
    // The file has separated its items already, so a comma in one belongs to it.
    settings.set_items(option.name, items, where);
  }

  const Options& top_;
  std::string file_;
};

Settings Settings::from_toml(const Options& options, std::string_view text,
                             const std::string& file_name) {
  check_key_depth(text, file_name);
  const TomlReader reader(options, file_name);
  Settings settings(options);
  try {
    reader.read(toml::parse(text), settings);
  } catch (const toml::parse_error& error) {
    refuse("{}: this is not valid TOML: {}", reader.place(error.source()), error.description());
  }
  return settings;
}

std::string Settings::to_toml() const {
  std::ostringstream text;
  text << toml::toml_formatter(to_table(*this, *options_),
                               toml::format_flags::allow_unicode_strings)
       << '\n';
  return text.str();
}

}  // namespace skerry
