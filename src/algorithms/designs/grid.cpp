// The full factorial design.
#include <cmath>

#include "algorithms/designs/design.hpp"

namespace skerry {
namespace {

constexpr double kMostFiltered = 2e6;  // points of a grid whose allowed ones are counted

class GridDesign final : public ExperimentalDesign {
 public:
  void declare(Parameters& parameters) override {
    parameters
        .add("levels", given_levels_, closed(1, 1e9), "values of each variable, bounds included")
        .unless_given("as many as the budget pays for", [this] { given_levels_ = 0; });
  }

  bool exhausted() const override { return exhausted_ != 0; }

  void step(const Search& search) override {
    ExperimentalDesign::step(search);
    if (number_of(search, next_) < size()) return;
    // Beside other islands, it has to spend its share.
    next_ = 0;
    exhausted_ = search.islands == 1 || search.evaluator.evaluations() ==
                                            std::exchange(spent_, search.evaluator.evaluations())
                     ? 1
                     : 0;
  }

  void fields(Archive& archive) override {
    ExperimentalDesign::fields(archive);
    archive("levels", levels_);
    archive("exhausted", exhausted_);
    archive("spent", spent_);
    archive("none_allowed", none_allowed_);
  }

 private:
  bool may_move() const override { return none_allowed_; }

  bool write(const Search& search, Index number, Index wanted, Row unit) override {
    if (levels_.empty()) choose_levels(search, static_cast<double>(wanted * search.islands), unit);
    if (number > 0 && number_of(search, number) >= size()) return false;
    place(search, static_cast<Index>(std::fmod(number_of(search, number), size())), unit);
    return true;
  }

  static double number_of(const Search& search, Index own) {
    return static_cast<double>(own * search.islands + search.island);
  }

  double size() const {
    double product = 1.0;
    for (const Index levels : levels_) product *= static_cast<double>(levels);
    return product;
  }

  // The last variable changes fastest. One with a single level lies in the middle.
  void place(const Search& search, Index number, Row unit) const {
    const Space& space = search.evaluator.problem().space;
    for (Index k = std::ssize(levels_) - 1; k >= 0; number /= levels_[k--]) {
      const auto last = static_cast<double>(levels_[k] - 1);
      unit(k) = last > 0 ? static_cast<double>(number % levels_[k]) / last : 0.5;
      if (space.levels(k) == kInfinity) continue;
      const double x = space.position_of(k, std::round(unit(k) * (space.levels(k) - 1)));
      unit(k) = (x - search.box.lower()(k)) * search.box.inverse_width()(k);
    }
  }

  // Gives every variable this many levels, or all that it has. Returns whether any has so many.
  bool set_levels(const Search& search, Index levels) {
    const Space& space = search.evaluator.problem().space;
    levels_.resize(search.dimension());
    for (Index k = 0; k < search.dimension(); ++k) {
      levels_[k] = static_cast<Index>(std::min(static_cast<double>(levels), space.levels(k)));
    }
    return std::ranges::count(levels_, levels) > 0;
  }

  double count_allowed(const Search& search, Row x) const {
    double allowed = 0.0;
    for (Index number = 0; static_cast<double>(number) < size(); ++number) {
      place(search, number, x);
      search.box.from_unit(x, x);
      allowed += is_allowed(search, x) ? 1.0 : 0.0;
    }
    return allowed;
  }

  // The finest grid that the budget pays for. With no rules, the first variables may have a level
  // more than the others.
  void choose_levels(const Search& search, double budget, Row scratch) {
    if (given_levels_ > 0) return static_cast<void>(set_levels(search, given_levels_));
    const bool filtered = search.evaluator.problem().rules != nullptr;
    Index chosen = 1;
    double most = 0.0;
    double counted = 0.0;
    for (Index levels = 2; set_levels(search, levels); ++levels) {
      counted += size();
      const double points =
          filtered && counted <= kMostFiltered ? count_allowed(search, scratch) : size();
      if (points > budget && (!filtered || counted > kMostFiltered || points > 4 * budget)) break;
      if (points > budget || points <= most) continue;
      most = points;
      chosen = levels;
    }
    set_levels(search, chosen);
    none_allowed_ = filtered && most == 0.0;
    const Space& space = search.evaluator.problem().space;
    for (Index k = 0; k < search.dimension() && !filtered; ++k) {
      if (static_cast<double>(levels_[k]++) >= space.levels(k) || size() > budget) --levels_[k];
    }
  }

  Index given_levels_ = 0;
  std::vector<Index> levels_;
  Index exhausted_ = 0;
  Index spent_ = 0;  // when it last came to its end
  bool none_allowed_ = false;
};

}  // namespace

std::unique_ptr<Algorithm> make_grid() { return std::make_unique<GridDesign>(); }

}  // namespace skerry
