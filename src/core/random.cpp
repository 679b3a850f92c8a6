#include "skerry/core/random.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "skerry/core/archive.hpp"

namespace skerry {
namespace {

// The compiler's own vector type: it turns these shifts into single rotate instructions.
using Words [[gnu::vector_size(sizeof(Pack))]] = std::uint64_t;

template <int kBits>
Words rotate_left(Words x) {
  return (x << kBits) | (x >> (64 - kBits));
}

// The top 52 bits become the mantissa of a number in [1, 2).
Pack to_units(Words words) {
  return std::bit_cast<Pack>((words >> 12) | std::bit_cast<std::uint64_t>(1.0)) - 1.0;
}

}  // namespace

std::uint64_t split_mix(std::uint64_t& state) {
  std::uint64_t z = state += 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
  b ^= split_mix(a);
  return split_mix(b);
}

Random::Random(std::uint64_t seed, std::uint64_t stream) {
  std::uint64_t seeder = mix(seed, stream);
  for (auto& lanes : state_) {
    for (std::uint64_t& lane : lanes) lane = split_mix(seeder);
  }
}

Random Random::constant(double u) {
  Random random{State{}};
  random.flip_ = static_cast<std::uint64_t>(u * 0x1p64);
  return random;
}

// Calls consume(pack index, words) for the next `lines` outputs of all eight lanes.
template <class Consume>
void Random::generate(Index lines, Consume consume) {
  auto s = std::bit_cast<std::array<std::array<Words, kPacksPerLine>, 4>>(state_);
  const std::uint64_t flip = flip_;
  for (Index line = 0; line < lines; ++line) {
    for (Index p = 0; p < kPacksPerLine; ++p) {
      consume(line * kPacksPerLine + p, (rotate_left<23>(s[0][p] + s[3][p]) + s[0][p]) ^ flip);
      const Words t = s[1][p] << 17;
      s[2][p] ^= s[0][p];
      s[3][p] ^= s[1][p];
      s[1][p] ^= s[2][p];
      s[0][p] ^= s[3][p];
      s[2][p] ^= t;
      s[3][p] = rotate_left<45>(s[3][p]);
    }
  }
  for (Index w = 0; w < 4; ++w) {
    for (Index p = 0; p < kPacksPerLine; ++p) reinterpret_cast<Words*>(&state_[w])[p] = s[w][p];
  }
}

void Random::refill() {
  auto* out = reinterpret_cast<Words*>(words_.data());
  generate(kBuffered / kLine, [out](Index j, Words words) { out[j] = words; });
  next_ = 0;
}

void Random::fill_uniform(double* out, Index lines) {
  generate(lines, [out](Index j, Words words) { to_units(words).store_aligned(out + j * kLanes); });
}

// A line of words gives two lines of numbers: the high halves, then the low.
void Random::fill_coarse(Row x) {
  constexpr std::uint64_t kHigh = ~std::uint64_t{0} << 32;
  const std::uint64_t low_flip = (flip_ << 32) ^ (flip_ & kHigh);  // keeps a constant stream so
  generate(ceil_div(x.dimension(), 2 * kLine),
           [x, low_flip, packs = x.packs()](Index j, Words words) {
             const Index first = j + j / kPacksPerLine * kPacksPerLine;
             x[first] = to_units(words & kHigh);
             if (first + kPacksPerLine < packs) {
               x[first + kPacksPerLine] = to_units((words << 32) ^ low_flip);
             }
           });
}

// Box and Muller's transform, on pairs of lines; an odd last line is paired with a spare.
void Random::fill_normal(double* out, Index dimension, Index count) {
  const Index size = count * padded(dimension);
  fill_uniform(out, size / kLine);
  alignas(64) std::array<double, kLine> spare;
  for (Index line = 0; line < size; line += 2 * kLine) {
    double* first = out + line;
    double* second = line + kLine < size ? first + kLine : spare.data();
    if (second == spare.data()) fill_uniform(second, 1);
    for (Index i = 0; i < kLine; i += kLanes) {
      const Pack radius = xsimd::sqrt(-2.0 * xsimd::log(1.0 - Pack::load_aligned(first + i)));
      const Pack turns = Pack::load_aligned(second + i);
      (radius * cos_turns(turns)).store_aligned(first + i);
      (radius * sin_turns(turns)).store_aligned(second + i);
    }
  }
  for (Index i = 0; i < count; ++i) {
    const Row x(out + i * padded(dimension), dimension);
    for (Index j = dimension / kLanes; j < x.packs(); ++j) {
      x[j] = xsimd::select(lanes_below(dimension, j), x[j], Pack(0.0));
    }
  }
}

double Random::normal() {
  if (next_normal_ == kNormals) {
    fill_normal(normals_.data(), kNormals, 1);
    next_normal_ = 0;
  }
  return normals_[next_normal_++];
}

// tan(pi r), from its sine and cosine in two lanes.
double Random::cauchy() {
  const double r = uniform() - 0.5;
  const Pack complement(std::max(0.5 - std::abs(r), 0x1p-54));
  const auto sines = lanes_of(sin_half_turn(xsimd::select(lanes_below(1, 0), Pack(r), complement)));
  return sines[0] / sines[1];
}

void Random::fields(Archive& archive) {
  archive("state", state_);
  archive("words", words_);
  archive("next", next_);
  archive("normals", normals_);
  archive("next_normal", next_normal_);
}

}  // namespace skerry
