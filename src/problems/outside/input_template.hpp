#pragma once

#include <span>

#include "skerry/core/space.hpp"

namespace skerry::outside {

// A simulator's input, with {{name}} or {{name:10.4f}} wherever a variable's value belongs.
class InputTemplate {
 public:
  // `origin` names the text in messages. Refuses unknown names and impossible formats.
  InputTemplate(std::string_view text, const std::string& origin, const Space& space);

  std::string fill(std::span<const double> point) const;

 private:
  struct Field {
    std::string before;
    Index index;
    Variable variable;
    std::string format;
  };

  static std::string text_of(const Field& field, double value);

  std::vector<Field> fields_;
  std::string after_;
};

}  // namespace skerry::outside
