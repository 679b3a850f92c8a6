#pragma once

#include "models/soft_sensor.hpp"
#include "skerry/fit_report.hpp"
#include "store/files.hpp"

// docs/model-file.md gives the layout.
namespace skerry {

void write_model(const Path& path, const SoftSensor& model, const FitReport& report,
                 bool may_replace);

// These refuse a file that is not skerry's, and the last two one that is no sound model.
bool is_model_file(const Path& path);
SoftSensor read_model(const Path& path);
FitReport read_fit_report(const Path& path);

// What a Predictor remembers. Reading refuses the state of another model.
void write_state(const Path& path, const SoftSensor& model, std::string_view state);
Bytes read_state(const Path& path, const SoftSensor& model);

}  // namespace skerry
