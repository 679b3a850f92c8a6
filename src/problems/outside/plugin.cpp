#include "skerry/plugin.h"

#include <dlfcn.h>

#include <algorithm>
#include <bit>
#include <filesystem>

#include "problems/outside.hpp"
#include "problems/outside/command_line.hpp"
#include "problems/outside/lines.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

using namespace outside;

// A NaN that no arithmetic produces marks the outputs that the plugin has not written.
constexpr std::uint64_t kUnwrittenBits = 0x7ff8'5ce7'7e57'0001;
constexpr double kUnwritten = std::bit_cast<double>(kUnwrittenBits);
constexpr Index kSpareOutputs = 65536;

bool written(double output) { return std::bit_cast<std::uint64_t>(output) != kUnwrittenBits; }

struct Library {
  std::string name;
  decltype(&skerry_open) open;
  decltype(&skerry_evaluate) evaluate;
  decltype(&skerry_close) close;
};

// Never unloaded: threads that it started, such as OpenMP's, may still be running its code.
Library load(const std::string& name) {
  if (name.empty()) refuse("the problem names no library after its colon");
  const std::string path = present(name) ? std::filesystem::absolute(name).string() : name;
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) refuse("cannot load the plugin {}: {}", name, dlerror());
  Library library{name, reinterpret_cast<decltype(&skerry_open)>(dlsym(handle, "skerry_open")),
                  reinterpret_cast<decltype(&skerry_evaluate)>(dlsym(handle, "skerry_evaluate")),
                  reinterpret_cast<decltype(&skerry_close)>(dlsym(handle, "skerry_close"))};
  if (library.evaluate == nullptr) {
    refuse("the plugin {} exports no skerry_evaluate; C++ needs extern \"C\", and Fortran bind(c)",
           name);
  }
  return library;
}

class Plugin final : public Objective {
 public:
  Plugin(Library library, std::string argument, Index dimension,
         std::vector<ResponseSource> responses)
      : library_(std::move(library)),
        argument_(std::move(argument)),
        responses_(std::move(responses)) {
    if (library_.open == nullptr) return;
    state_ = library_.open(argument_.c_str(), dimension);
    if (state_ == nullptr) {
      refuse("the plugin {} did not open: skerry_open(\"{}\", {}) returned NULL", library_.name,
             argument_, dimension);
    }
  }
  Plugin(const Plugin&) = delete;
  Plugin& operator=(const Plugin&) = delete;

  ~Plugin() override {
    if (library_.close != nullptr) library_.close(state_);
  }

  void evaluate(const Batch& batch) override {
    Index first = 0;
    for (; first < batch.size() && !width_checked_; ++first) check_width(batch.slice(first, 1));
    const Batch rest = batch.slice(first, batch.size() - first);
    if (rest.size() == 0 || call(rest) == 0 || rest.size() == 1) return;
    for (Index i = 0; i < rest.size(); ++i) call(rest.slice(i, 1));
  }

 private:
  // A wrong count of constraints would have the plugin write past our buffer, so the first points
  // go one at a time into an oversized one.
  void check_width(const Batch& point) {
    oversized_.resize(point.width + kSpareOutputs, kUnwritten);
    Batch trial = point;
    trial.outputs = oversized_.data();
    const int code = call(trial);
    std::copy_n(oversized_.begin(), point.width, point.outputs);
    if (code != 0 || std::isnan(oversized_[0])) return;
    const Index count =
        oversized_.rend() - std::find_if(oversized_.rbegin(), oversized_.rend(), written);
    if (count != point.width && !responses_.empty()) {
      refuse("the plugin {} writes {} outputs for a point, but there are {} responses",
             library_.name, count, point.width);
    }
    if (count != point.width) {
      refuse("the plugin {} writes {} for a point, but {} asks for {}", library_.name,
             describe_outputs(count), option_name("constraints"), describe_outputs(point.width));
    }
    width_checked_ = true;
    oversized_ = {};
  }

  int call(const Batch& batch) {
    const double start = batch.outcomes != nullptr ? now() : 0.0;
    std::fill_n(batch.outputs, batch.size() * batch.width, kUnwritten);
    const int code = library_.evaluate(state_, packed(batch.points), batch.size(),
                                       batch.points.dimension(), batch.outputs);
    if (code != 0) std::fill_n(batch.outputs, batch.size() * batch.width, kNaN);
    if (batch.outcomes != nullptr) report(batch, code, now() - start);
    return code;
  }

  // Always a copy, so that a plugin that scribbles on its input cannot move the population.
  const double* packed(PointsView x) {
    const auto size = static_cast<std::size_t>(x.size() * x.dimension() + x.stride());
    if (packed_.size() < size) packed_.resize(size);
    double* to = packed_.data();
    for (Index i = 0; i < x.size(); ++i, to += x.dimension()) {
      const ConstRow row = x[i];
      // The next point overwrites this one's padding.
      for (Index j = 0; j < row.packs(); ++j) row[j].store_unaligned(to + j * Pack::size);
    }
    return packed_.data();
  }

  void report(const Batch& batch, int code, double seconds) const {
    for (Index i = 0; i < batch.size(); ++i) {
      const std::string fault =
          code != 0
              ? fmt::format("returned {}", code)
              : fault_in({batch.outputs + i * batch.width, static_cast<std::size_t>(batch.width)},
                         responses_);
      Outcome& outcome = batch.outcomes[i];
      outcome = {};
      outcome.seconds = seconds / static_cast<double>(batch.size());
      if (fault.empty()) continue;
      outcome.status = Outcome::Status::kFailed;
      outcome.exit_code = code;
      outcome.message = "the plugin " + fault;
    }
  }

  Library library_;
  std::string argument_;  // the plugin may keep a pointer to it
  std::vector<ResponseSource> responses_;
  void* state_ = nullptr;
  bool width_checked_ = false;
  std::vector<double> oversized_;
  std::vector<double> packed_;
};

}  // namespace

Opener plugin_opener(const std::string& library, const std::string& argument, Index dimension,
                     const std::vector<ResponseSource>& responses) {
  return [=, loaded = load(library)] {
    return std::make_unique<Plugin>(loaded, argument, dimension, responses);
  };
}

}  // namespace skerry
