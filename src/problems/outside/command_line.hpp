#pragma once

#include <filesystem>
#include <string_view>

#include "problems/outside/spawn.hpp"

namespace skerry::outside {

// False, too, for text that cannot be a path.
bool present(const std::filesystem::path& path);

// Splits at blanks, with a shell's quotes, backslashes and ~/, and nothing else of a shell.
std::vector<std::string> split_words(std::string_view command);

// To run in the current folder. Refuses a program that is missing or cannot be run.
Launch prepare_launch(std::vector<std::string> words);

// Makes absolute the arguments that name something in the current folder, so that the program can
// run in another. `local` names files that it will find there.
void make_paths_absolute(std::vector<std::string>& words, const std::vector<std::string>& local);

}  // namespace skerry::outside
