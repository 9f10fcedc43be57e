// Errors and warnings, the compiler's and our own, in the form `file:line:column: error: text`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tokens.hpp"

namespace simcc {

struct Message {
    std::string file;
    int line = 0;
    int column = 0;
    bool isError = true;
    std::string text;
    std::string above{};  // whole lines, such as "In function ..."
    std::string below{};  // the line of source, and notes
};

using Messages = std::vector<Message>;

// Leaves out what only tells of the simulator's workings.
Messages parseMessages(std::string_view output);

// These quote the line of source.
Message errorAt(const Token& token, std::string text);
Message warningAt(const Token& token, std::string text);

// The name that an error calls undeclared, as `thrust::sort` if it was sought there; or nothing.
std::string undeclaredName(const Message& message);
// The header that an error cannot find, or nothing.
std::string missingHeader(const Message& message);

// The tokens of the message's line, if that is the user's.
std::optional<Range> lineOf(const Message& message, const Tokens& tokens);

// Shows the errors first, and one of those that say the same about a line.
void print(Messages messages);

}  // namespace simcc
