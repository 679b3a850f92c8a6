#include "problems/rules.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include "problems/rules/region.hpp"
#include "skerry/core/errors.hpp"
#include "skerry/core/random.hpp"

namespace skerry {
namespace {

constexpr Index kSurveyed = 200;
constexpr Index kLeastHitsIfRoomy = 4;
constexpr Index kMostAnchors = 32;
constexpr Index kBisections = 30;

class FormulaRules final : public Rules {
 public:
  FormulaRules(Space space, const std::vector<std::string>& formulas)
      : space_(std::move(space)),
        region_(space_, formulas),
        anchors_(space_.box().dimension(), 0),
        wanted_(space_.box().dimension()),
        trial_(space_.box().dimension()) {
    survey();
  }

  bool hold_at(ConstRow x) const override {
    const std::lock_guard lock(mutex_);
    return holds(x);
  }
  std::optional<std::string> broken_by(ConstRow point) const override {
    const std::lock_guard lock(mutex_);
    space_.encode(point, *trial_);
    if (holds(*trial_)) return std::nullopt;
    return region_.broken()[0];
  }
  void repair(Row x) const override { keep(x, false); }
  void spread(Row x) const override { keep(x, true); }
  std::vector<Tangent> tangents_at(ConstRow x) const override {
    const std::lock_guard lock(mutex_);
    space_.decode(x, region_.x());
    return region_.tangents();
  }
  bool roomy() const override { return hits_ >= kLeastHitsIfRoomy; }

 private:
  bool holds(ConstRow x) const {
    space_.decode(x, region_.x());
    return region_.contains_x();
  }

  void keep(Row x, bool folds) const {
    const std::lock_guard lock(mutex_);
    if (holds(x)) return;
    (*wanted_).copy(x);
    if (!move_inside(x, folds)) approach_from_anchor(x);
  }

  // After holds(x).
  bool move_inside(Row x, bool folds) const {
    if (folds) region_.fold();
    if (!region_.project()) return false;
    for (const Index i : region_.variables()) {
      x(space_.coordinate_of(i)) = space_.encoded(i, region_.x()(i));
    }
    return holds(x);
  }

  // Where projection fails, as for a rule with no slope: from the nearest point that is known to
  // hold, as far towards the wanted one as the rules allow.
  void approach_from_anchor(Row x) const {
    const ConstRow wanted = *wanted_;
    const auto distance = [&](Index a) {
      double sum = 0.0;
      for (const Index i : region_.variables()) {
        const Index k = space_.coordinate_of(i);
        sum += std::abs(anchors_[a](k) - wanted(k)) * space_.box().inverse_width()(k);
      }
      return sum;
    };
    Index nearest = 0;
    for (Index a = 1; a < anchors_.size(); ++a) {
      if (distance(a) < distance(nearest)) nearest = a;
    }
    const auto place = [&](double share, Row point) {
      point.copy(wanted);
      for (const Index i : region_.variables()) {
        const Index k = space_.coordinate_of(i);
        point(k) = std::lerp(anchors_[nearest](k), wanted(k), share);
      }
    };
    double inside = 0.0;
    for (Index halving = 1; halving <= kBisections; ++halving) {
      const double share = inside + std::ldexp(1.0, -static_cast<int>(halving));
      place(share, *trial_);
      if (holds(*trial_)) inside = share;
    }
    place(inside, x);
  }

  // Finds points that hold, from uniform ones. It has its own seed, so that every rank agrees.
  void survey() {
    const Index n = std::ssize(region_.variables());
    const Index most_tries = std::max<Index>(3, 2'000'000 / (100 + n * n * n));
    Random random(1);
    std::map<std::string, Index> breaches;
    const Row x = *trial_;
    for (Index tries = 0; tries < kSurveyed || (tries < most_tries && anchors_.size() == 0);
         ++tries) {
      space_.box().sample(random, x);
      const bool hit = holds(x);
      hits_ += hit && tries < kSurveyed ? 1 : 0;
      for (const std::string& formula : region_.broken()) ++breaches[formula];
      if (anchors_.size() == kMostAnchors) continue;
      if (hit || (tries < most_tries && move_inside(x, tries % 2 == 0))) {
        anchors_.push_back(x.coordinates());
      }
    }
    if (anchors_.size() > 0) return;
    refuse("{}: no point within the bounds was found that keeps {}\"{}\"", option_origin("require"),
           breaches.size() > 1 ? "all the rules; the one most often broken is " : "",
           std::ranges::max_element(breaches, {}, [](const auto& b) { return b.second; })->first);
  }

  Space space_;
  mutable std::mutex mutex_;
  mutable rules::Region region_;
  Points anchors_;
  Index hits_ = 0;
  mutable Point wanted_;
  mutable Point trial_;
};

}  // namespace

std::shared_ptr<const Rules> make_rules(const Space& space,
                                        const std::vector<std::string>& formulas) {
  return std::make_shared<FormulaRules>(space, formulas);
}

}  // namespace skerry
