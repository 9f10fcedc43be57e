// The one exception for a user's error, and the exit statuses of every program.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace lab {

constexpr int kExitWrongWork = 1;  // the work under test is wrong or unfinished
constexpr int kExitBadInput = 2;   // a bad call or a bad file

// Something that the user can mend. The message is one line: what is wrong, and with which file.
class UserError : public std::runtime_error {
public:
    template <typename... Args>
    explicit UserError(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace lab
