#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "skerry/core/parameters.hpp"
#include "skerry/islands/layout.hpp"

namespace skerry {

// A setting, declared once for the flag, the study file's key, the help line and the record.
struct Option {
  enum class Type {
    kFlag,
    kText,
    kInteger,
    kNumber,
    kPairs,   // KEY=VALUE, as often as needed; in a file, a table
    kTables,  // [[name]] tables of `children`; only in a file
  };
  enum class Count {
    kOne,
    kList,      // separated by commas, or repeated; whole numbers may be ranges such as 1-15
    kRepeated,  // the flag is repeated, and commas are left alone
  };

  std::string name;
  Type type = Type::kText;
  Count count = Count::kOne;
  std::string placeholder = {};
  std::string help = {};  // if empty, the program records the value and no flag sets it
  Interval range = {};
  bool shapes_result = true;  // if not, it is not recorded, and may differ on a resume
  std::vector<Option> children = {};
  std::string heading = {};          // in the help
  bool key_may_hold_equals = false;  // otherwise the value of a pair may
  bool value_may_be_list = false;
};

using Options = std::vector<Option>;

// The groups one after another, each under its heading unless that is empty.
Options under_headings(const std::vector<std::pair<std::string, Options>>& groups);

// An option, and what it was before and after.
struct Difference {
  std::string name;
  std::string before;
  std::string after;
};

// Values for a list of options, each with the place where it was given. A value is checked
// against its option's type and range as it is set.
class Settings {
 public:
  // `options` must outlive this. `where` names a table of a file.
  explicit Settings(const Options& options, std::string where = {})
      : options_(&options), where_(std::move(where)) {}

  static Settings from_toml(const Options& options, std::string_view text,
                            const std::string& file_name);
  // The values that shape the result.
  std::string to_toml() const;

  void set(const std::string& name, const std::vector<std::string>& given,
           const std::string& where);
  // As above, for values that have been separated already.
  void set_items(const std::string& name, const std::vector<std::string>& items,
                 const std::string& where);
  void set_pair(const std::string& name, const Assignment& pair);
  void add_table(const std::string& name, Settings table) {
    values_[name].tables.push_back(std::move(table));
  }
  void erase(const std::string& name) { values_.erase(name); }
  // Takes every value of `other` in place of ours; pairs are merged key by key.
  void overlay(const Settings& other);

  const Options& options() const { return *options_; }
  bool has(const std::string& name) const { return values_.contains(name); }
  // "--name" or "study.toml:14: name", to begin a message with.
  std::string where(const std::string& name) const;
  const std::string& where() const { return where_; }

  bool flag(const std::string& name) const { return has(name); }
  std::optional<std::string> text(const std::string& name) const;
  std::optional<Index> integer(const std::string& name) const;
  std::vector<std::string> texts(const std::string& name) const;
  std::vector<Assignment> pairs(const std::string& name) const;
  const std::vector<Settings>& tables(const std::string& name) const;

  // The first option that shapes the result and has another value there.
  std::optional<Difference> first_difference(const Settings& after) const;
  // For messages: "5, 10", or "not set".
  std::string show(const std::string& name) const;

 private:
  friend class TomlReader;

  struct Value {
    std::vector<std::string> items;  // in one spelling, so that equal values have equal text
    std::map<std::string, Assignment> pairs;
    std::vector<Settings> tables;
    std::string where;
  };

  const Option& option(const std::string& name) const;
  const Value& value(const std::string& name) const;

  const Options* options_;
  std::string where_;
  std::map<std::string, Value> values_;
  std::vector<std::string> switched_off_;  // flags given as false
};

}  // namespace skerry
