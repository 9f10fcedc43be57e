#include "messages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <utility>

#include "process.hpp"
#include "text.hpp"

namespace simcc {
namespace {

// Takes the number off the end of `file.cu:12`.
int takeLastNumber(std::string& place) {
    const std::size_t colon = place.find_last_not_of("0123456789");
    if (colon == std::string::npos || place[colon] != ':') return 0;
    const int number = std::atoi(&place[colon + 1]);
    place.resize(colon);
    return number;
}

std::optional<Message> parseMessage(std::string_view line) {
    for (const std::string_view mark :
         {": error: ", ": fatal error: ", ": warning: ", ": Error: "}) {
        const std::size_t at = line.find(mark);
        if (at == std::string_view::npos) continue;
        Message message{.file = std::string(line.substr(0, at)),
                        .isError = mark != ": warning: ",
                        .text = std::string(line.substr(at + mark.size()))};
        message.column = takeLastNumber(message.file);
        message.line = takeLastNumber(message.file);
        if (message.line == 0) std::swap(message.line, message.column);
        return message;
    }
    return std::nullopt;
}

// A kernel's body is a lambda only since we rewrote it.
bool tellsOfSimulator(std::string_view line) {
    return mentions(line, "cuda_sim::") || mentions(line, "CUDA_SIM") ||
           mentions(line, "/sim/include/") || mentions(line, "<command-line>") ||
           mentions(line, "In lambda function") || mentions(line, "<lambda(");
}

std::string withoutOurNames(std::string_view line) {
    return replaced(replaced(std::string(line), "cuda_sim_", ""), "cuda_sim::", "");
}

}  // namespace

Messages parseMessages(std::string_view output) {
    Messages messages;
    std::string above;
    std::string hidden;
    std::string* latest = &above;  // where an indented line belongs
    for (const std::string_view line : linesOf(output)) {
        const bool isIndented = line.starts_with(' ');
        const bool isNote = mentions(line, ": note: ") && !messages.empty();
        if (auto message = isIndented || isNote ? std::nullopt : parseMessage(line)) {
            message->text =
                withoutOurNames(replaced(message->text, "; did you mean 'cuda_sim'?", ""));
            message->above = std::exchange(above, "");
            messages.push_back(*message);
            latest = &messages.back().below;
            continue;
        }
        if (!isIndented) latest = isNote ? &messages.back().below : &above;
        if (tellsOfSimulator(line)) latest = &hidden;
        *latest += withoutOurNames(line) + '\n';
    }
    return messages;
}

Message errorAt(const Token& token, std::string text) {
    Message message{unescaped(token.file), token.line, token.column, true, std::move(text)};
    const std::string source = readFile(message.file);
    const auto lines = linesOf(source);
    if (const auto index = static_cast<std::size_t>(token.line - 1); index < lines.size()) {
        message.below = fmt::format("{:5} | {}\n", token.line, lines[index]);
    }
    return message;
}

Message warningAt(const Token& token, std::string text) {
    Message message = errorAt(token, std::move(text));
    message.isError = false;
    return message;
}

std::string undeclaredName(const Message& message) {
    const std::string_view text = message.text;
    const std::string_view name = between(text, "'", "'");
    for (const char* mark : {"' is not a member of '", "' in namespace '"}) {
        const std::string_view scope = between(text, mark, "'");
        if (!scope.empty()) return fmt::format("{}::{}", scope, name);
    }
    // How g++ says it, and then clang.
    for (const char* phrase :
         {"was not declared", "has not been declared", "does not name a type", "a declaration of",
          "undeclared identifier", "unknown type name", "no template named"}) {
        if (mentions(text, phrase)) return std::string(name);
    }
    return "";
}

std::string missingHeader(const Message& message) {
    const std::string& text = message.text;
    if (text.ends_with("' file not found")) return std::string(between(text, "'", "'"));
    return mentions(text, ": No such file") ? text.substr(0, text.find(':')) : "";
}

std::optional<Range> lineOf(const Message& message, const Tokens& tokens) {
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const Token& token = tokens.at(index);
        if (token.inUsersFile && token.line == message.line &&
            unescaped(token.file) == message.file) {
            return tokens.lineAround(index);
        }
    }
    return std::nullopt;
}

void print(Messages messages) {
    std::ranges::stable_sort(messages, std::greater(), &Message::isError);
    std::set<std::string> shown;
    for (const auto& [file, line, column, isError, text, above, below] : messages) {
        if (!shown.insert(fmt::format("{}:{}:{}", file, line, text)).second) continue;
        const std::string place =
            line == 0 ? file : fmt::format("{}:{}:{}", file, line, std::max(column, 1));
        fmt::print(stderr, "{}{}: {}: {}\n{}", above, place, isError ? "error" : "warning", text,
                   below);
    }
}

}  // namespace simcc
