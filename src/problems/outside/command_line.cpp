#include "problems/outside/command_line.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "core/text.hpp"
#include "problems/outside/environment.hpp"
#include "problems/outside/lines.hpp"
#include "skerry/core/errors.hpp"

namespace skerry::outside {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kBlanks = " \t\r\n";

// Moves the first word out of `text`.
std::string take_word(std::string_view& text, std::string_view command) {
  std::string word;
  if (const char* home = std::getenv("HOME"); home != nullptr && text.starts_with("~/")) {
    word = home;
    text.remove_prefix(1);
  }
  char quote = 0;
  std::size_t i = 0;
  for (; i < text.size() && (quote != 0 || kBlanks.find(text[i]) == std::string_view::npos); ++i) {
    const char c = text[i];
    const char next = i + 1 < text.size() ? text[i + 1] : '\0';
    const bool escapes =
        quote == 0 ? next != 0 : quote == '"' && (next == '"' || next == '\\' || next == '$');
    if (c == '\\' && escapes) {
      word += text[++i];
    } else if (quote == 0 && (c == '\'' || c == '"')) {
      quote = c;
    } else if (quote != 0 && c == quote) {
      quote = 0;
    } else {
      word += c;
    }
  }
  if (quote != 0) refuse("the command \"{}\" opens a {} and never closes it", command, quote);
  text = trim(text.substr(i));
  return word;
}

bool begins_with_operator(std::string_view text) {
  if (text.starts_with("2>")) return true;
  return std::string_view("|&;<>").find(text[0]) != std::string_view::npos;
}

bool runnable(const fs::path& path) {
  return access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path);
}

fs::path find_program(const std::string& name) {
  if (name.find('/') == std::string::npos) {
    const char* path = std::getenv("PATH");
    for (const std::string& folder : split(path != nullptr ? path : "/usr/bin:/bin", ':')) {
      if (runnable(fs::path(folder) / name)) return fs::absolute(fs::path(folder) / name);
    }
    if (!present(name)) {
      refuse("no program \"{}\" on PATH or in {}", name, fs::current_path().string());
    }
  }
  fs::path file = fs::absolute(name);
  if (!present(file)) {
    refuse("no program \"{}\": {} does not exist", name, file.lexically_normal().string());
  }
  if (fs::is_directory(file)) refuse("\"{}\" is a folder, not a program", name);
  if (!runnable(file)) {
    refuse("\"{0}\" is not executable; run chmod +x {0}, or put its interpreter before it", name);
  }
  return file;
}

// The system's own word for these faults is "No such file or directory" or "Exec format error".
void check_script(const std::string& name, const fs::path& file) {
  std::string start(256, '\0');
  std::ifstream stream(file, std::ios::binary);
  if (!stream) return;  // a program need not be readable
  start.resize(stream.read(start.data(), std::ssize(start)).gcount());
  if (!start.starts_with("#!")) {
    if (start.find('\0') != std::string::npos) return;
    refuse("the script \"{}\" needs a first line such as #!/bin/sh, or its interpreter before it",
           name);
  }
  const std::string line = start.substr(2, start.find('\n') - 2);
  if (line.ends_with('\r')) {
    refuse("the script \"{}\" has Windows line ends; convert it with dos2unix", name);
  }
  const std::string_view words = trim(line);
  const std::string_view interpreter = words.substr(0, words.find_first_of(kBlanks));
  if (!runnable(interpreter)) {
    refuse("the script \"{}\" asks for the interpreter \"{}\", which is missing", name,
           printable(interpreter));
  }
}

// Something that exists, or a new file in a folder that does: ./calls.log, but not calls.log.
bool names_a_path(const fs::path& word) {
  if (word.empty() || word.is_absolute() || parse_number(word.native())) return false;
  return present(word) || present(word.parent_path());
}

}  // namespace

bool present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

std::vector<std::string> split_words(std::string_view command) {
  std::vector<std::string> words;
  for (std::string_view text = trim(command); !text.empty();) {
    if (begins_with_operator(text)) {
      refuse("the command \"{}\" is run without a shell, so \"{}\" cannot work; put it in a script",
             command, text.substr(0, text.find_first_of(kBlanks)));
    }
    words.push_back(take_word(text, command));
  }
  if (words.empty() || words[0].empty()) refuse("the problem names no program after its colon");
  return words;
}

Launch prepare_launch(std::vector<std::string> words) {
  const fs::path program = find_program(words[0]);
  check_script(words[0], program);
  words[0] = program;
  return {std::move(words), child_environment(), fs::current_path()};
}

void make_paths_absolute(std::vector<std::string>& words, const std::vector<std::string>& local) {
  for (std::size_t i = 1; i < words.size(); ++i) {
    std::string& word = words[i];
    const std::size_t start = present(word) ? 0 : word.find('=') + 1;  // --mesh=wing.msh
    const fs::path path = word.substr(start);
    const bool is_local = std::ranges::count(local, path.lexically_normal().native()) > 0;
    if (!is_local && names_a_path(path)) word = word.substr(0, start) + fs::absolute(path).string();
  }
}

}  // namespace skerry::outside
