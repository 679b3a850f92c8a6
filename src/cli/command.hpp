#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/terminal.hpp"
#include "config/declarations.hpp"
#include "runtime/runtime.hpp"

namespace skerry {

// What a command is given.
struct Call {
  Runtime& runtime;
  Terminal& terminal;
  std::vector<std::string> arguments;  // those that are not flags
  Settings flags;

  // The settings of a study file, which rank 0 reads for all, with the flags laid over them.
  Settings with_study_file(const std::string& path) const {
    return with_study_file(path, flags.options());
  }
  // As above, for a file that may hold more options than this command has flags.
  Settings with_study_file(const std::string& path, const Options& options) const;
};

struct Command {
  std::string name;
  std::string summary;
  std::string arguments;  // as in the usage line: "[STUDY.toml]"
  Index least_arguments;
  Index most_arguments;
  const Options& options;
  std::string examples;
  void (*run)(Call& call);
  bool uses_ranks = false;  // otherwise it starts no MPI
};

// --json and --quiet.
Options console_options();

// Has messages name options as flags, or by their line in a study file.
void spell_options_as_in(const Settings& settings);

// Each is defined in the file of its name.
Command run_command();
Command fit_command();
Command predict_command();
Command eval_command();
Command show_command();
Command list_command();
Command merge_command();

}  // namespace skerry
