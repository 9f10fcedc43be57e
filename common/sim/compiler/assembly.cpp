#include "assembly.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <filesystem>

#include "text.hpp"

namespace simcc {
namespace {

// Each of these takes what it returns off the front of `text`.

std::string_view takeField(std::string_view& text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t,"), text.size()));
    const std::string_view field = text.substr(0, text.find_first_of(" \t,"));
    text.remove_prefix(field.size());
    return field;
}

std::size_t takeNumber(std::string_view& text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    std::size_t number = 0;
    text.remove_prefix(static_cast<std::size_t>(
        std::from_chars(text.data(), text.data() + text.size(), number).ptr - text.data()));
    return number;
}

std::string takeQuoted(std::string_view& text) {
    text.remove_prefix(text.find('"') + 1);
    std::size_t end = 0;
    while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
    std::string quoted = unescaped(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
    return quoted;
}

std::string fullPath(const std::filesystem::path& path) {
    return path.empty() ? path : std::filesystem::absolute(path).lexically_normal();
}

// The `name` in `call name`, `call *name@GOTPCREL(%rip)`, `4+name(%rip)` or `adrp x0, :got:name`.
std::string_view symbolIn(std::string_view operand) {
    operand = operand.substr(0, operand.find_first_of("@("));
    operand.remove_prefix(std::min(operand.find_first_not_of("*+-0123456789"), operand.size()));
    operand.remove_prefix(operand.rfind(':') + 1);
    operand = operand.substr(0, operand.find_first_of("+-"));
    if (operand.ends_with("$local")) return between(operand, ".L", "$local");  // clang's alias
    return matchesAny(operand, "% .") ? std::string_view() : operand;
}

class AssemblyReader {
public:
    AssemblyReader(const Tokens& tokens, const Outline& outline)
        : outline_(outline), columns_(tokens.editedColumns()) {
        std::map<std::string_view, Lines*> byMarker;
        for (std::size_t index = 0; index < tokens.size(); ++index) {
            if (outline.around(index) == nullptr) continue;
            Lines*& lines = byMarker[tokens.at(index).file];
            if (lines == nullptr) lines = &sources_[fullPath(unescaped(tokens.at(index).file))];
            (*lines)[static_cast<std::size_t>(tokens.at(index).line)].push_back(index);
        }
    }

    Assembly read(std::string_view text) {
        for (std::string_view line : linesOf(text)) {
            const std::string_view first = takeField(line);
            if (first.starts_with('.')) {
                readDirective(first, line);
            } else if (first.ends_with(':')) {
                unplaced_ = &result_.definitions[first.substr(0, first.size() - 1)];
                unplaced_->kind = section_;
                token_.reset();
            } else if (token_) {
                readInstruction(first, line);
            }
        }
        return std::move(result_);
    }

private:
    using Lines = std::map<std::size_t, std::vector<std::size_t>>;  // the tokens of each

    void readDirective(std::string_view directive, std::string_view rest) {
        using enum Definition::Kind;
        if (directive == ".loc") {
            readPosition(rest);
        } else if (directive == ".file") {  // a number, perhaps a folder, and a name
            const std::size_t number = takeNumber(rest);
            std::filesystem::path path;
            while (mentions(rest, "\"")) path /= takeQuoted(rest);
            files_[number] = fullPath(path);
        } else if (matchesAny(directive, ".section$ .text$ .data$ .bss$")) {
            const std::string_view name = directive == ".section" ? takeField(rest) : directive;
            section_ = matchesAny(name, ".rodata .data.rel.ro") ? constant : variable;
            if (name.starts_with(".text")) section_ = function;
        } else if (directive == ".comm") {
            result_.definitions[takeField(rest)].kind = variable;
        } else if (directive == ".set") {  // a constructor has two names
            const std::string_view alias = takeField(rest);
            const auto original = result_.definitions.find(takeField(rest));
            if (original != result_.definitions.end())
                result_.definitions[alias] = original->second;
        }
    }

    void readPosition(std::string_view rest) {
        const std::string& file = files_[takeNumber(rest)];
        const std::size_t line = takeNumber(rest);
        const std::size_t column = takeNumber(rest);
        token_ = tokenAt(file, line, column);
        if (token_) result_.compiled.insert(outline_.around(*token_));
        if (unplaced_ == nullptr || column == 0) return;
        unplaced_->file = file;
        if (token_) unplaced_->source = outline_.around(*token_);
        unplaced_ = nullptr;
    }

    // A line can come several times, as when a header is included twice.
    std::optional<std::size_t> tokenAt(const std::string& file, std::size_t line,
                                       std::size_t column) {
        const auto source = sources_.find(file);
        if (source == sources_.end()) return std::nullopt;
        std::optional<std::size_t> found;
        for (const std::size_t token : source->second[line]) {
            if (column < columns_[token].begin || column >= columns_[token].end) continue;
            if (found && outline_.around(*found) != outline_.around(token)) return std::nullopt;
            found = token;
        }
        return found;
    }

    void readInstruction(std::string_view mnemonic, std::string_view operands) {
        const bool isCall = matchesAny(mnemonic, "call bl$");
        if (mnemonic == "adrp") takeField(operands);
        const bool startsWithSymbol = isCall || mnemonic == "adrp";
        std::string_view operand = takeField(operands);
        while (!startsWithSymbol && !operand.empty() && !operand.ends_with("(%rip)")) {
            operand = takeField(operands);
        }
        const std::string_view symbol = symbolIn(operand);
        if (token_ && !symbol.empty()) result_.references.push_back({*token_, symbol, isCall});
    }

    const Outline& outline_;
    const std::vector<Range> columns_;
    std::map<std::string, Lines> sources_;
    std::map<std::size_t, std::string> files_;

    Definition::Kind section_ = Definition::Kind::function;
    Definition* unplaced_ = nullptr;  // the latest function, until its first position
    std::optional<std::size_t> token_;
    Assembly result_;
};

}  // namespace

Assembly readAssembly(std::string_view text, const Tokens& tokens, const Outline& outline) {
    return AssemblyReader(tokens, outline).read(text);
}

std::vector<std::string_view> namesIn(std::string_view symbol) {
    if (!symbol.starts_with("_Z")) return {symbol};
    symbol.remove_prefix(2);
    const bool isNested = symbol.starts_with('N');
    symbol.remove_prefix(std::min(symbol.find_first_not_of("NKRO"), symbol.size()));

    std::vector<std::string_view> names;
    if (symbol.starts_with('S')) names.emplace_back("std");
    if (symbol.starts_with("St")) symbol.remove_prefix(2);
    do {
        if (symbol.starts_with('L')) symbol.remove_prefix(1);  // static
        const std::size_t length = takeNumber(symbol);
        if (length == 0 || length > symbol.size()) break;
        if (!symbol.starts_with("__cxx11")) names.push_back(symbol.substr(0, length));
        symbol.remove_prefix(length);
    } while (isNested);
    return names;
}

}  // namespace simcc
