#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/rules.hpp"
#include "skerry/core/space.hpp"

namespace skerry {

// From formulas such as "a + b <= 3". Refuses a bad one with its position, and rules that leave no
// room in the box.
std::shared_ptr<const Rules> make_rules(const Space& space,
                                        const std::vector<std::string>& formulas);

}  // namespace skerry
