#include "config/binder.hpp"

#include "core/text.hpp"

namespace skerry {

template <class T>
void Binder::tie_items(std::vector<T>& items, Option& option, Option::Count count) {
  constexpr bool kText = std::is_same_v<T, std::string>;
  constexpr bool kWhole = std::is_same_v<T, Index>;
  using Type = Option::Type;
  option.type = kText ? Type::kText : kWhole ? Type::kInteger : Type::kNumber;
  option.count = count;
  if (from_ != nullptr && from_->has(option.name)) {
    items.clear();
    for (const std::string& text : from_->texts(option.name)) {
      if constexpr (kText) {
        items.push_back(text);
      } else if constexpr (kWhole) {
        items.push_back(parse_integer(text).value());
      } else {
        items.push_back(parse_number(text).value());
      }
    }
  }
  if (to_ == nullptr || items.empty()) return;
  std::vector<std::string> texts;
  texts.reserve(items.size());
  for (const T& item : items) texts.push_back(fmt::format("{}", item));
  to_->set_items(option.name, texts, option_name(option.name));
}

template <class T>
void Binder::tie_item(std::optional<T>& member, Option& option) {
  std::vector<T> items(member ? 1 : 0, member.value_or(T{}));
  tie_items(items, option, Option::Count::kOne);
  if (!items.empty()) member = items[0];
}

void Binder::tie(bool& member, Option& option) {
  option.type = Option::Type::kFlag;
  if (from_ != nullptr) member = from_->flag(option.name);
  if (to_ != nullptr && member) to_->set(option.name, {"true"}, option_name(option.name));
}

void Binder::tie(std::string& member, Option& option) {
  auto given = member.empty() ? std::nullopt : std::optional(member);
  tie_item(given, option);
  member = given.value_or("");
}

void Binder::tie(std::optional<std::string>& member, Option& option) { tie_item(member, option); }
void Binder::tie(std::optional<Index>& member, Option& option) { tie_item(member, option); }
void Binder::tie(std::optional<double>& member, Option& option) { tie_item(member, option); }

void Binder::tie(std::vector<std::string>& member, Option& option) {
  tie_items(member, option, Option::Count::kRepeated);
}
void Binder::tie(std::vector<Index>& member, Option& option) {
  tie_items(member, option, Option::Count::kList);
}
void Binder::tie(std::vector<double>& member, Option& option) {
  tie_items(member, option, Option::Count::kList);
}

void Binder::tie(std::vector<Assignment>& member, Option& option) {
  option.type = Option::Type::kPairs;
  option.count = Option::Count::kRepeated;
  if (from_ != nullptr) member = from_->pairs(option.name);
  if (to_ == nullptr) return;
  for (const Assignment& pair : member) to_->set_pair(option.name, pair);
}

}  // namespace skerry
