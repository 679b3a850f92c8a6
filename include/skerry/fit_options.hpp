#pragma once

#include "skerry/data/table.hpp"
#include "skerry/options.hpp"

// What a fit is asked to do. Each member is the flag of the same name; `skerry fit --help` and the
// manual explain them.
namespace skerry {

struct ModelOptions {
  std::string name = "auto";
  std::optional<Index> hidden = {};
  std::optional<std::string> kernel = {};
  std::optional<std::string> widths = {};
  std::optional<std::string> fitness = {};
};

struct FitOptions {
  // Files, and how to read them. A fit of tables in memory has no use for these.
  std::optional<std::string> train = {};
  std::optional<std::string> test = {};
  TableOptions table = {};

  std::optional<std::string> target = {};
  std::vector<std::string> inputs = {};
  std::vector<std::string> ignore = {};
  std::optional<Index> lags = {};
  std::optional<Index> delay = {};
  std::string time = {};
  std::string dates = {};
  bool ordered = false;
  bool as_is = false;

  ModelOptions model = {};
  SearchOptions search = {};
  OutputOptions output = {};

  // Recorded by skerry. The checksum stands for the tables, so a resumed fit may find them under
  // other names.
  std::string tables_checksum = {};
  bool screened = false;
  bool read_as_logs = false;  // with their times, words and gaps; 0.1.1 did not
};

}  // namespace skerry
