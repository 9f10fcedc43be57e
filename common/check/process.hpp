// Runs a program within limits of processor time, waiting time and output.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace lab::check {

enum class Ending { Exited, Crashed, TooSlow, TooMuchOutput };

// Its input is empty, and what it prints goes to `log`. A busy machine can make it overrun the
// waiting time, or kill it, so those two throw and are no Ending.
Ending runLimited(const std::vector<std::string>& command,
                  const std::map<std::string, std::string>& environment,
                  const std::filesystem::path& log);

}  // namespace lab::check
