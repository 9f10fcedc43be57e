// if (i >= n) return;      becomes      if (noteDecision(bool(i >= n))) { noteLine(); return; }
// sum += data[i];                       sum += data[i]; noteVariable("sum", sum);
#include "steps.hpp"

#include <fmt/format.h>

#include <set>

#include "declarations.hpp"

namespace simcc {
namespace {

class Statements {
public:
    explicit Statements(Tokens& tokens) : tokens_(tokens) {}

    void noteBlock(std::size_t open) {
        const std::size_t close = tokens_.partner(open);
        for (std::size_t index = open + 1; index < close;) index = note(index, close, false);
    }

private:
    // Returns where the next statement starts. A body without braces is given some.
    std::size_t note(std::size_t start, std::size_t limit, bool isBody = true) {
        if (tokens_[start] == "{") {
            noteBlock(start);
            return tokens_.skip(start);
        }
        if (tokens_.isAnyOf(start, {"if", "while", "for", "switch"})) {
            const std::size_t open = start + (tokens_[start + 1] == "constexpr" ? 2 : 1);
            if (open == start + 1) noteHead(tokens_[start], {open + 1, tokens_.partner(open)});
            const std::size_t next = note(tokens_.skip(open), limit);
            return tokens_[start] == "if" && tokens_[next] == "else" ? note(next + 1, limit) : next;
        }
        if (tokens_[start] == "do") {
            const std::size_t open = note(start + 1, limit) + 1;
            noteCondition({open + 1, tokens_.partner(open)}, "");
            return tokens_.skip(open) + 1;
        }
        if (tokens_[start] == "case" || tokens_[start + 1] == ":")
            return note(find({start, limit}, ":") + 1, limit, isBody);

        const std::size_t end = find({start, limit}, ";");
        if (end > start && end < limit) noteSimple({start, end}, isBody);
        return end + 1;
    }

    void noteSimple(Range statement, bool isBody) {
        if (isBody) tokens_.insertAfter(statement.begin - 1, " {");
        if (tokens_.isAnyOf(statement.begin, {"return", "break", "continue", "goto"})) {
            tokens_.insertBefore(statement.begin, "::cuda_sim::noteLine(); ");
        } else if (const std::string notes = notesOfVariables({statement}); !notes.empty()) {
            tokens_.insertAfter(statement.end, " " + notes + "void();");
        } else if (!contains(tokens_, statement, {"__syncthreads", "__shared__", "fallthrough"})) {
            tokens_.insertAfter(statement.end, " ::cuda_sim::noteLine();");
        }
        if (isBody) tokens_.insertAfter(statement.end, " }");
    }

    void noteHead(std::string_view keyword, Range head) {
        const std::size_t first = find(head, ";");
        if (keyword != "for") {
            if (keyword != "switch" && first == head.end) noteCondition(head, "");
        } else if (first < head.end) {
            const std::size_t second = find({first + 1, head.end}, ";");
            noteCondition({first + 1, second},
                          notesOfVariables({{head.begin, first}, {second + 1, head.end}}));
        }
    }

    // A condition that assigns may be a declaration, which cannot be put in brackets.
    void noteCondition(Range condition, const std::string& notes) {
        if (condition.begin >= condition.end || assignmentIn(condition) < condition.end) return;
        tokens_.insertAfter(condition.begin - 1, notes + "::cuda_sim::noteDecision(bool((");
        tokens_.insertBefore(condition.end, ")))");
    }

    // A call and a comma for each plain variable that these set.
    std::string notesOfVariables(std::initializer_list<Range> statements) const {
        std::string notes;
        std::set<std::string_view> seen;
        for (const Range statement : statements) {
            if (statement.begin >= statement.end ||
                contains(tokens_, statement, {"using", "typedef", "struct", "enum", "union"}))
                continue;
            for (const Range part : tokens_.splitAtCommas(statement, false)) {
                const std::string_view name = variableSetBy(part);
                if (name.empty() || !seen.insert(name).second) continue;
                notes += fmt::format("::cuda_sim::noteVariable(\"{0}\", {0}), ", name);
            }
        }
        return notes;
    }

    std::string_view variableSetBy(Range part) const {
        const auto steps = [&](std::size_t index) {
            return tokens_.isAnyOf(index, {"+", "-"}) && tokens_[index + 1] == tokens_[index];
        };
        std::size_t name = assignmentIn(part) - 1;
        if (name + 1 == part.end) {  // ++i or i++
            if (part.end != part.begin + 3 || !(steps(part.begin) || steps(part.begin + 1)))
                return "";
            name = steps(part.begin) ? part.begin + 2 : part.begin;
        }
        while (tokens_.isAnyOf(name, {"+", "-", "*", "/", "%", "&", "|", "^", "<", ">"})) --name;
        const bool isPlain = tokens_.isWord(name) && !tokens_.isAnyOf(name - 1, {".", "->", "::"});
        const bool isTarget =
            name == part.begin + 1 && tokens_[part.begin] == "*" && tokens_[part.begin - 1] != ",";
        return isPlain && !isTarget && name >= part.begin ? tokens_[name] : "";
    }

    // The first = outside brackets that is no part of a comparison, or the range's end.
    std::size_t assignmentIn(Range range) const {
        for (std::size_t index = range.begin; index < range.end; index = tokens_.skip(index)) {
            if (tokens_[index] != "=" || tokens_[index + 1] == "=") continue;
            const bool shifts =
                tokens_.isAnyOf(index - 1, {"<", ">"}) && tokens_[index - 2] == tokens_[index - 1];
            if (shifts || !tokens_.isAnyOf(index - 1, {"=", "!", "<", ">"})) return index;
        }
        return range.end;
    }

    std::size_t find(Range range, std::string_view text) const {
        std::size_t index = range.begin;
        while (index < range.end && tokens_[index] != text) index = tokens_.skip(index);
        return std::min(index, range.end);
    }

    Tokens& tokens_;
};

}  // namespace

void noteSteps(Tokens& tokens, const Outline& outline) {
    for (const Function& function : outline.functions()) {
        const bool runsOnDevice = function.isDeviceOnly() || function.space == Space::both;
        if (runsOnDevice && function.isDefinition() &&
            !contains(tokens, function.head, {"constexpr"}))
            Statements(tokens).noteBlock(function.body.begin);
    }
}

}  // namespace simcc
