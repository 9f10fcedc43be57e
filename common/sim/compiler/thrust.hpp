// The simulator has no Thrust of its own. It uses the one on this machine: see <sim/thrust.hpp>.
#pragma once

#include <set>
#include <string>

#include "process.hpp"

namespace simcc {

// `headers` are those of CUDA that a run of the preprocessor's `command` has asked for. If Thrust
// is installed, its own are taken out of the set. Returns true when it has changed the command,
// which must then run again.
bool supplyThrust(std::set<std::string>& headers, Words& command, const ScratchFolder& scratch);

}  // namespace simcc
