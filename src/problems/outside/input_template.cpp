#include "problems/outside/input_template.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "core/text.hpp"
#include "skerry/core/errors.hpp"

namespace skerry::outside {

InputTemplate::InputTemplate(std::string_view text, const std::string& origin, const Space& space) {
  std::vector<std::string> names;
  std::unordered_map<std::string, Index> indices;
  for (Index i = 0; i < space.dimension(); ++i) indices[names.emplace_back(space.name(i))] = i;

  std::size_t done = 0;
  for (std::size_t open = text.find("{{"); open != text.npos; open = text.find("{{", open + 1)) {
    // Other double braces, as in JSON or {{1, 2}, {3, 4}}, are the simulator's own.
    const std::size_t close = text.find_first_of("{}\",\n", open + 2);
    if (close == text.npos || !text.substr(close).starts_with("}}")) continue;
    const std::string_view inside = trim(text.substr(open + 2, close - open - 2));
    const std::string name(trim(inside.substr(0, inside.find(':'))));
    const auto place = [&] {
      const auto line = 1 + std::count(text.begin(), text.begin() + open, '\n');
      return fmt::format("{}:{}: {{{{{}}}}}", origin, line, inside);
    };
    const auto found = indices.find(name);
    if (found == indices.end()) refuse("{} names no variable; {}", place(), suggest(name, names));

    const Field& field = fields_.emplace_back(Field{
        std::string(text.substr(done, open - done)), found->second,
        space.variables()[found->second], fmt::format("{{{}}}", trim(inside.substr(name.size())))});
    try {
      text_of(field, field.variable.lower);
    } catch (const fmt::format_error& error) {
      refuse(
          "{} has a format that does not suit the variable ({}); examples are :10.4f, :.6e, "
          "and :5d for an integer",
          place(), error.what());
    }
    done = close + 2;
  }
  after_ = text.substr(done);
}

std::string InputTemplate::fill(std::span<const double> point) const {
  std::string text;
  for (const Field& field : fields_) text += field.before + text_of(field, point[field.index]);
  return text + after_;
}

std::string InputTemplate::text_of(const Field& field, double value) {
  const auto format = fmt::runtime(field.format);
  const Variable& variable = field.variable;
  if (!variable.labels.empty()) {
    return fmt::format(format, variable.labels[static_cast<Index>(value)]);
  }

  if (variable.integer && field.format.ends_with("d}") && std::abs(value) < 0x1p63) {
    return fmt::format(format, static_cast<Index>(value));
  }
  return fmt::format(format, value + 0.0);
}

}  // namespace skerry::outside
