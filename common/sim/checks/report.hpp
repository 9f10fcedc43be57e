// The end of a checked process: its findings and profile, as text on standard error and as JSON.
#pragma once

#include <list>
#include <string>

#include "checks/tracer.hpp"
#include "runtime/findings.hpp"

namespace sim {

// Looks for leaks, reports, and changes the exit status to 1 if a finding is an error.
void finishNormally();
[[noreturn]] void finishAbruptly();

// The sentences between a finding's message and its cause: who, how often, and the other side.
std::list<std::string> circumstances(const Finding& finding);

void writeJson(const std::string& path, const std::list<Finding>& all);
void writeTrace(const std::string& path, const Trace& trace);

}  // namespace sim
