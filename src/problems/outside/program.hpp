#pragma once

#include "problems/outside.hpp"
#include "problems/outside/child.hpp"

namespace skerry::outside {

// What workers and commands share: the attempts at a point, and the account of a failure.
class Program : public Objective {
 public:
  void interrupt() override { guard_.close(); }

 protected:
  Program(ProgramOptions options, ProcessGuard::Scratch scratch)
      : guard_(scratch), options_(std::move(options)) {}

  virtual Outcome attempt(const Batch& point) = 0;

  // Tries point i until it succeeds or its retries run out.
  void evaluate_alone(const Batch& batch, Index i);
  // As above, after a first attempt made elsewhere.
  void conclude(const Batch& batch, Index i, Outcome outcome);

  // `fault` completes "the program ..."; empty for a success.
  static Outcome outcome_of(const std::string& fault, std::string_view errors, int exit_code = 0,
                            std::string_view output = {});
  Outcome timed_out(std::string_view errors, int exit_code, std::string_view output = {}) const;

  static std::span<double> outputs_of(const Batch& batch, Index i) {
    return {batch.outputs + i * batch.width, static_cast<std::size_t>(batch.width)};
  }
  // Enough of a program's output to hold any answer of this many numbers.
  static std::size_t longest_line(std::size_t width) { return 65536 + 512 * width; }

  const ProgramOptions& options() const { return options_; }

  ProcessGuard guard_;

 private:
  Outcome timed_attempt(const Batch& batch, Index i);

  ProgramOptions options_;
};

}  // namespace skerry::outside
