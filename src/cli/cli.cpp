#include "cli/cli.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/command.hpp"
#include "cli/process.hpp"
#include "core/text.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

constexpr std::size_t kLargestStudyFile = 64 << 20;

constexpr std::string_view kReports =
    "tables, tests and plots come from `skerry-analysis report FILE.h5`, or `python3 -m "
    "skerry_analysis report FILE.h5`";

std::vector<Command> commands() {
  return {run_command(),  fit_command(),  predict_command(), eval_command(),
          show_command(), list_command(), merge_command()};
}

bool is_flag(const Option& option) {
  return option.type != Option::Type::kTables && !option.help.empty();
}

std::string overview() {
  std::string text =
      "skerry: island-model optimisation and soft sensors, alone or under mpirun or srun\n\n"
      "Usage: skerry COMMAND [OPTIONS]\n\n";
  for (const Command& command : commands()) {
    text += fmt::format("  {:<9}{}\n", command.name, command.summary);
  }
  return text +
         "\n`skerry COMMAND --help` gives its options and examples. For a start:\n"
         "  skerry run --problem rastrigin --shift --dimension 10\n\nFor tables, tests and plots: "
         "skerry-analysis report FILE.h5\n";
}

Command find_command(const std::string& name) {
  std::vector<std::string> names;
  for (const Command& command : commands()) {
    if (command.name == name) return command;
    names.push_back(command.name);
  }
  if (name == "report") refuse("{}", kReports);
  refuse("there is no command \"{}\"; {}", name, suggest(name, names));
}

void declare(CLI::App& app, const Command& command) {
  app.allow_extras();  // we refuse them ourselves, with a suggestion
  app.get_formatter()->column_width(30);
  app.get_formatter()->label(
      "OPTIONS", "OPTIONS" + (command.arguments.empty() ? "" : "] [" + command.arguments));
  app.footer("Examples:\n" + command.examples);
  for (const Option& option : command.options) {
    if (!is_flag(option)) continue;
    const std::string name = "--" + option.name;
    CLI::Option* flag =
        option.type == Option::Type::kFlag
            ? app.add_flag(name, option.help)
            : app.add_option(name, CLI::callback_t(), option.help)->type_name(option.placeholder);
    flag->take_all()->group(option.heading.empty() ? "Options" : option.heading);
  }
}

std::vector<std::string> plain_arguments(const CLI::App& app, const Command& command) {
  std::vector<std::string> known;
  for (const Option& option : command.options) {
    if (is_flag(option)) known.push_back("--" + option.name);
  }
  std::vector<std::string> arguments;
  bool flags_ended = false;
  for (const std::string& argument : app.remaining()) {
    if (argument == "--" && !std::exchange(flags_ended, true)) continue;
    if (argument.size() > 1 && argument[0] == '-' && !flags_ended) {
      const std::string flag = argument.substr(0, argument.find('='));
      refuse("{} has no option {}; {}", command.name, flag, suggest(flag, known));
    }
    arguments.push_back(argument);
  }
  if (std::ssize(arguments) < command.least_arguments) {
    refuse("an argument is missing: skerry {} {}", command.name, command.arguments);
  }
  if (std::ssize(arguments) > command.most_arguments) {
    refuse("{} did not expect \"{}\"; see skerry {} --help", command.name,
           arguments[command.most_arguments], command.name);
  }
  return arguments;
}

Settings given_flags(const CLI::App& app, const Command& command) {
  Settings flags(command.options);
  for (const Option& option : command.options) {
    const std::string name = "--" + option.name;
    if (!is_flag(option) || app.count(name) == 0) continue;
    const std::vector<std::string>& values = app.get_option(name)->results();
    if (values.back().starts_with("--") && app.get_option_no_throw(values.back()) != nullptr) {
      refuse("{} needs a value, but is followed by {}", name, values.back());
    }
    flags.set(option.name, values, name);
  }
  return flags;
}

void dispatch(Runtime& runtime, Terminal& terminal, std::vector<std::string> words) {
  const auto print = [&](const std::string& text) {
    if (runtime.is_root()) terminal.print(text);
  };
  if (words.size() == 2 && words[0] == "help") words = {words[1], "--help"};
  if (words.empty()) refuse("a command is missing\n\n{}", trim(overview()));
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") return print(overview());
  if (words[0] == "--version") return print(fmt::format("skerry {}\n", version()));

  const Command command = find_command(words[0]);
  CLI::App app(command.summary, "skerry " + command.name);
  declare(app, command);
  try {
    app.parse(std::vector(words.rbegin(), words.rend() - 1));
  } catch (const CLI::CallForHelp&) {
    return print(app.help());
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what());
  }
  Call call{runtime, terminal, plain_arguments(app, command), given_flags(app, command)};
  spell_options_as_in(call.flags);
  command.run(call);
  terminal.flush();
}

}  // namespace

Options console_options() {
  return {{.name = "json", .type = Option::Type::kFlag, .help = "print one JSON document"},
          {.name = "quiet", .type = Option::Type::kFlag, .help = "show no progress"}};
}

void spell_options_as_in(const Settings& settings) {
  set_option_spelling(
      [](std::string_view key) { return fmt::format("--{}", key); },
      [settings](std::string_view key) { return settings.where(std::string(key)); });
}

Settings Call::with_study_file(const std::string& path, const Options& options) const {
  const std::string text =
      runtime.ranks().broadcast(runtime.is_root() ? read_file(path, kLargestStudyFile) : "", 0);
  if (text.starts_with("\x89HDF")) refuse("{} is an HDF5 file, not a study file in TOML", path);
  Settings settings = Settings::from_toml(options, text, path);
  settings.overlay(flags);
  spell_options_as_in(settings);
  return settings;
}

void run_command_line(int argc, char** argv) {
  Terminal terminal;
  const std::vector<std::string> words(argv + 1, argv + argc);
  const auto uses_ranks = [&](const Command& command) {
    return command.uses_ranks && command.name == words[0];
  };
  const auto asks_for_help = [](const std::string& word) {
    return word == "--help" || word == "-h";
  };
  run_process(terminal,
              !words.empty() && std::ranges::any_of(commands(), uses_ranks) &&
                  std::ranges::none_of(words, asks_for_help),
              [&](Runtime& runtime) { dispatch(runtime, terminal, words); });
}

}  // namespace skerry
