// The simulator has no Thrust of its own. It uses the one on this machine: see <sim/thrust.hpp>.
#pragma once

#include <set>
#include <string>

#include "process.hpp"

namespace simcc {

// `headers` are those of CUDA that the preprocessor has asked for. If Thrust is installed, its own
// are taken out of the set. Returns true when it has added to `flags`, and the preprocessor must
// run again with them.
bool supplyThrust(std::set<std::string>& headers, Words& flags, const ScratchFolder& scratch);

}  // namespace simcc
