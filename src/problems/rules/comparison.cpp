#include "problems/rules/comparison.hpp"

#include <muParser.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/text.hpp"
#include "skerry/core/errors.hpp"

namespace skerry::rules {
namespace {

constexpr std::size_t kLongestFormula = 16'000;

// A part of a formula, and the operator that follows it.
struct Piece {
  std::size_t begin;
  std::size_t end;
  std::string_view next = {};
};

// The longer operators must be listed first. Those within brackets belong to their piece.
std::vector<Piece> split_at(std::string_view text, Piece whole,
                            std::initializer_list<std::string_view> operators) {
  std::vector<Piece> pieces{whole};
  Index depth = 0;
  for (std::size_t at = whole.begin; at < whole.end; ++at) {
    depth += static_cast<Index>(text[at] == '(') - static_cast<Index>(text[at] == ')');
    const auto* found = std::ranges::find_if(
        operators, [&](std::string_view sign) { return text.substr(at).starts_with(sign); });
    if (depth != 0 || found == operators.end()) continue;
    pieces.back() = {pieces.back().begin, at, *found};
    at += found->size() - 1;
    pieces.push_back({at + 1, whole.end});
  }
  return pieces;
}

// Without blanks at its ends, or brackets around the whole of it.
Piece unwrapped(std::string_view text, Piece piece) {
  while (true) {
    const std::string_view inner = trim(text.substr(piece.begin, piece.end - piece.begin));
    if (inner.size() < 2 || inner.front() != '(' || inner.back() != ')') return piece;
    Index depth = 0;
    for (const char c : inner.substr(0, inner.size() - 1)) {
      depth += static_cast<Index>(c == '(') - static_cast<Index>(c == ')');
      if (depth == 0) return piece;
    }
    piece.begin = inner.data() - text.data() + 1;
    piece.end = piece.begin + inner.size() - 2;
  }
}

class Compiler {
 public:
  Compiler(const std::string& formula, const Space& space, Row point)
      : formula_(formula), text_(formula), space_(space), point_(point) {
    // Other spellings, each in as many bytes, so that positions stay true.
    for (const auto& [theirs, ours] : {std::pair<std::string_view, std::string_view>("**", "^ "),
                                       {" and ", " &&  "},
                                       {" or ", " || "},
                                       {"=<", "<="},
                                       {"=>", ">="},
                                       {"<>", "!="},
                                       {"\u2264", "<= "},
                                       {"\u2265", ">= "}}) {
      for (auto at = text_.find(theirs); at != std::string::npos; at = text_.find(theirs, at)) {
        text_.replace(at, ours.size(), ours);
      }
    }
  }

  const std::string& text() const { return text_; }

  [[noreturn]] void refuse_at(std::size_t position, const std::string& fault) const {
    const auto begins_character = [](char byte) { return (byte & 0xC0) != 0x80; };
    const auto before = std::ranges::count_if(formula_.substr(0, position), begins_character);
    refuse("{}: \"{}\", at character {}: {}", option_origin("require"), formula_, before + 1,
           fault);
  }

  // Adds the variables that the piece uses.
  std::shared_ptr<mu::Parser> compile(Piece piece, std::vector<Index>& used) const {
    const std::string side = text_.substr(piece.begin, piece.end - piece.begin);
    if (trim(side).empty()) refuse_at(piece.begin, "a side of the comparison is missing");
    auto parser = std::make_shared<mu::Parser>();
    try {
      std::string letters = parser->ValidNameChars();
      for (int byte = 0x80; byte <= 0xFF; ++byte) letters += static_cast<char>(byte);
      parser->DefineNameChars(letters.c_str());
      parser->SetExpr(side);
      for (const auto& [name, unused] : mu::varmap_type(parser->GetUsedVar())) {
        define(*parser, name, piece.begin + position_of(name, side, letters), used);
      }
      parser->Eval();
    } catch (const mu::ParserError& error) {
      const std::string& token = error.GetToken();
      refuse_at(piece.begin + std::clamp<Index>(error.GetPos(), 0, std::ssize(side)),
                error.GetCode() == mu::ecUNEXPECTED_EOF   ? "it ends too soon"
                : error.GetCode() == mu::ecMISSING_PARENS ? "a bracket is not closed"
                : error.GetCode() == mu::ecUNEXPECTED_PARENS && token == "("
                    ? "what stands before this bracket is no function"
                : error.GetCode() == mu::ecUNEXPECTED_VAR ? "an operator is missing before " + token
                : trim(token).empty()                     ? "this cannot be read"
                                      : fmt::format("\"{}\" cannot stand here", trim(token)));
    }
    if (parser->GetNumResults() > 1) {
      refuse_at(piece.begin + side.find(','), "write a decimal point, and one rule at a time");
    }
    return parser;
  }

 private:
  static std::size_t position_of(const std::string& name, const std::string& side,
                                 const std::string& letters) {
    const auto in_name = [&](std::size_t at) {
      return at < side.size() && letters.find(side[at]) != std::string::npos;
    };
    std::size_t at = side.find(name);
    while (at != std::string::npos && (in_name(at - 1) || in_name(at + name.size()))) {
      at = side.find(name, at + 1);
    }
    return at == std::string::npos ? 0 : at;
  }

  void define(mu::Parser& parser, const std::string& name, std::size_t position,
              std::vector<Index>& used) const {
    const auto& all = space_.variables();
    Index i = std::ranges::find(all, name, &Variable::name) - all.begin();
    if (i == space_.dimension() && name == "pi") return parser.DefineConst(name, std::numbers::pi);
    if (i == space_.dimension() && name.starts_with('x')) {
      i = parse_integer(name.substr(1)).value_or(0) - 1;
    }
    if (i < 0 || i >= space_.dimension()) {
      std::vector<std::string> names;
      for (Index k = 0; k < space_.dimension(); ++k) names.push_back(space_.name(k));
      refuse_at(position, fmt::format("{} is no variable; {}", name, suggest(name, names)));
    }
    if (!all[i].labels.empty()) refuse_at(position, name + " is a word, not a number");
    parser.DefineVar(name, point_.data() + i);
    if (std::ranges::count(used, i) == 0) used.push_back(i);
  }

  const std::string& formula_;
  std::string text_;
  const Space& space_;
  Row point_;
};

}  // namespace

std::vector<Comparison> Comparison::parse(const std::string& formula, const Space& space,
                                          Row point) {
  const Compiler compiler(formula, space, point);
  const std::string& text = compiler.text();
  if (text.size() > kLongestFormula) compiler.refuse_at(kLongestFormula, "it is too long");

  std::vector<Comparison> all;
  for (std::vector<Piece> left{{0, text.size()}}; !left.empty();) {
    const Piece clause = unwrapped(text, left.back());
    left.pop_back();
    const bool alternatives = split_at(text, clause, {"||", "?"}).size() > 1;
    if (const auto parts = split_at(text, clause, {"&&"}); !alternatives && parts.size() > 1) {
      left.insert(left.end(), parts.rbegin(), parts.rend());
      continue;
    }
    const std::vector<Piece> sides =
        split_at(text, clause, {"<=", ">=", "==", "!=", "<", ">", "="});
    const bool compares = text.find_first_of("<>=", clause.begin) < clause.end;
    if (alternatives || sides.size() == 1 || std::ranges::count(sides, "!=", &Piece::next) > 0) {
      Comparison& condition = all.emplace_back();
      condition.kind = Kind::kCondition;
      condition.left_ = compiler.compile(clause, condition.variables);
      if (!compares) compiler.refuse_at(clause.end, "it needs a comparison, such as <= 3");
      continue;
    }
    for (std::size_t s = 0; s + 1 < sides.size(); ++s) {
      const std::string_view sign = sides[s].next;
      Comparison& pair = all.emplace_back();
      pair.kind = sign[0] == '=' ? Kind::kEqual : sign.size() == 1 ? Kind::kBelow : Kind::kAtMost;
      pair.left_ = compiler.compile(sides[s], pair.variables);
      pair.right_ = compiler.compile(sides[s + 1], pair.variables);
      if (sign[0] == '>') std::swap(pair.left_, pair.right_);
    }
  }
  for (Comparison& comparison : all) comparison.formula = formula;
  return all;
}

Comparison::Value Comparison::evaluate() const {
  const double left = left_->Eval();
  if (kind == Kind::kCondition) return {std::abs(left) > 0.0 ? 0.0 : 1.0, 0.0};
  const double right = right_->Eval();
  return {left - right, std::abs(left) + std::abs(right)};
}

}  // namespace skerry::rules
