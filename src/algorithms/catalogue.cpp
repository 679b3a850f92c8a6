#include "skerry/algorithms/catalogue.hpp"

#include "skerry/core/errors.hpp"

namespace skerry {

// Each is defined in the file of its name.
using Factory = std::unique_ptr<Algorithm>();
Factory make_tlbo, make_coach, make_cg_tlbo;

const std::vector<Method>& methods() {
  static const std::vector<Method> catalogue = {
      {"tlbo", "teaching-learning-based optimisation", {make_tlbo}},
      {"etlbo",
       "efficient TLBO: a class and a coached elite",
       {make_tlbo, make_coach},
       2,
       "shuffle",
       20},
      {"cg-tlbo", "chaotic group TLBO", {make_cg_tlbo}, 4, "group"},
  };
  return catalogue;
}

const Method& find_method(std::string_view name) {
  std::vector<std::string> names;
  for (const Method& method : methods()) {
    if (method.name == name) return method;
    names.push_back(method.name);
  }
  refuse("no algorithm is called \"{}\"; {}", name, suggest(name, names));
}

}  // namespace skerry
