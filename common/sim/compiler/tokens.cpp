#include "tokens.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <utility>

namespace simcc {
namespace {

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }

bool isWordLetter(char letter) {
    const auto code = static_cast<unsigned char>(letter);
    return std::isalnum(code) != 0 || letter == '_' || letter == '$' || letter == '\\' ||
           code >= 0x80;
}

// Each of these returns the length of the token at the start of `text`.

std::size_t quotedLength(std::string_view text) {
    std::size_t end = 1;
    while (end < text.size() && text[end] != text[0] && text[end] != '\n') {
        end += text[end] == '\\' ? 2 : 1;
    }
    return end + 1;
}

std::size_t rawStringLength(std::string_view text, std::size_t quote) {
    std::string closing(text.substr(quote, text.find('(') - quote));
    closing.front() = ')';
    closing += '"';
    return std::min(text.find(closing, quote), text.size()) + closing.size();
}

std::size_t wordLength(std::string_view text) {
    const bool isNumber = isDigit(text[0]);
    std::size_t end = 1;
    while (end < text.size() &&
           (isWordLetter(text[end]) || (isNumber && (text[end] == '.' || text[end] == '\'')))) {
        ++end;
    }
    const std::string_view word = text.substr(0, end);
    const bool isRaw = word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R";
    return isRaw && text.substr(end).starts_with('"') ? rawStringLength(text, end) : end;
}

std::size_t tokenLength(std::string_view text) {
    if (text[0] == '"' || text[0] == '\'') return quotedLength(text);
    if (isWordLetter(text[0])) return wordLength(text);
    if (text.starts_with("...")) return 3;
    return text.starts_with("::") || text.starts_with("->") ? 2 : 1;
}

}  // namespace

std::string unescaped(std::string_view quoted) {
    std::string text;
    for (std::size_t at = 0; at < quoted.size(); ++at) {
        int code = static_cast<unsigned char>(quoted[at]);
        if (code == '\\' && at + 3 < quoted.size() && isDigit(quoted[at + 1])) {
            std::from_chars(&quoted[at + 1], &quoted[at + 1] + 3, code, 8);
            at += 3;
        } else if (code == '\\' && at + 1 < quoted.size()) {
            code = static_cast<unsigned char>(quoted[++at]);
        }
        text += static_cast<char>(code);
    }
    return text;
}

// A line marker is `# 12 "file.cu" 1 3`, where 1 enters the file and 3 means a system header.
void Tokens::followMarker(std::string_view directive, Token& place) {
    const std::size_t open = directive.find('"');
    const std::size_t close = directive.rfind('"');
    if (open == close || open < 3 || !isDigit(directive[2])) return;  // a #pragma
    std::from_chars(directive.data() + 2, directive.data() + open, place.line);
    --place.line;  // the marker's own newline is still to come
    place.file = directive.substr(open + 1, close - open - 1);
    place.inSystemHeader = directive.find('3', close) != std::string_view::npos;
    if (directive.substr(close).starts_with("\" 1 3")) systemFiles_.insert(place.file);
    place.inUsersFile = !systemFiles_.contains(place.file);
    if (place.inUsersFile) usersFiles_.insert(place.file);
}

Tokens::Tokens(std::string_view source) : source_(source) {
    Token token;
    const char* lineStart = source.data();
    while (!source.empty()) {
        std::size_t length = 1;
        if (source[0] == '#') {
            length = source.find('\n');
            followMarker(source.substr(0, length), token);
        } else if (std::isspace(static_cast<unsigned char>(source[0])) == 0) {
            length = tokenLength(source);
            token.text = source.substr(0, length);
            token.column = static_cast<int>(source.data() - lineStart) + 1;
            tokens_.push_back(token);
        } else if (source[0] == '\n') {
            lineStart = source.data() + 1;
        }
        const std::string_view passed = source.substr(0, length);
        token.line += static_cast<int>(std::count(passed.begin(), passed.end(), '\n'));
        source.remove_prefix(passed.size());
    }
    pairBrackets();
}

void Tokens::pairBrackets() {
    partners_.assign(size(), size());
    std::vector<std::size_t> open;
    for (std::size_t index = 0; index < size(); ++index) {
        if (isAnyOf(index, {"(", "[", "{"})) {
            open.push_back(index);
        } else if (isAnyOf(index, {")", "]", "}"}) && !open.empty()) {
            partners_[index] = open.back();
            partners_[open.back()] = index;
            open.pop_back();
        }
    }
}

std::string_view Tokens::operator[](std::size_t index) const {
    return index < size() ? tokens_[index].text : std::string_view();
}

bool Tokens::isWord(std::size_t index) const {
    const std::string_view text = (*this)[index];
    return !text.empty() && isWordLetter(text[0]) && !isDigit(text[0]);
}

bool Tokens::isAnyOf(std::size_t index, std::initializer_list<std::string_view> texts) const {
    return std::find(texts.begin(), texts.end(), (*this)[index]) != texts.end();
}

std::size_t Tokens::partner(std::size_t index) const {
    return index < size() ? partners_[index] : size();
}

std::size_t Tokens::skip(std::size_t index) const {
    return (isAnyOf(index, {"(", "[", "{"}) ? partner(index) : index) + 1;
}

std::vector<Range> Tokens::splitAtCommas(Range range, bool anglesAreBrackets) const {
    std::vector<Range> parts{range};
    int angles = 0;
    for (std::size_t index = range.begin; index < range.end; index = skip(index)) {
        if (anglesAreBrackets && (*this)[index] == "<") ++angles;
        if (angles > 0 && (*this)[index] == ">") --angles;
        if (angles == 0 && (*this)[index] == ",") {
            parts.back().end = index;
            parts.push_back({index + 1, range.end});
        }
    }
    return parts;
}

Range Tokens::lineAround(std::size_t index) const {
    const auto isOnLine = [&](std::size_t other) {
        return other < size() && at(other).line == at(index).line &&
               at(other).file == at(index).file;
    };
    Range line{index, index};
    while (isOnLine(line.begin - 1)) --line.begin;
    while (isOnLine(line.end)) ++line.end;
    return line;
}

std::string Tokens::spell(Range range) const {
    std::string text;
    for (std::size_t index = range.begin; index < std::min(range.end, size()); ++index) {
        const std::string_view previous = (*this)[index - 1];
        const bool touches = previous.data() + previous.size() == (*this)[index].data();
        if (index > range.begin && !touches) text += ' ';
        text += (*this)[index];
    }
    return text;
}

Tokens::Edit& Tokens::edit(std::size_t index) {
    return edits_.try_emplace(index, Edit{"", std::string((*this)[index]), ""}).first->second;
}

void Tokens::replace(std::size_t index, std::string text) { edit(index).text = std::move(text); }

void Tokens::erase(Range range) {
    // Blanks keep the columns of the compiler's messages right.
    for (std::size_t index = range.begin; index < std::min(range.end, size()); ++index) {
        replace(index, std::string((*this)[index].size(), ' '));
    }
}

void Tokens::insertBefore(std::size_t index, const std::string& text) {
    edit(index).before += text;
}

void Tokens::insertAfter(std::size_t index, const std::string& text) { edit(index).after += text; }

std::string Tokens::edited() const {
    std::string result;
    const char* copied = source_.data();
    for (const auto& [index, change] : edits_) {
        if (index >= size()) break;  // an unclosed bracket, which the compiler will report
        const std::string_view original = tokens_[index].text;
        result.append(copied, original.data());
        result.append(change.before).append(change.text).append(change.after);
        copied = original.data() + original.size();
    }
    return result.append(copied, source_.data() + source_.size());
}

std::vector<Range> Tokens::editedColumns() const {
    std::vector<Range> columns;
    const char* lineStart = nullptr;
    std::size_t shift = 0;  // it wraps around where the edits have shortened a line
    for (const Token& token : tokens_) {
        const char* start = token.text.data() - (token.column - 1);
        if (std::exchange(lineStart, start) != start) shift = 0;
        const std::size_t begin = static_cast<std::size_t>(token.column) + shift;
        std::size_t width = token.text.size();
        if (const auto found = edits_.find(columns.size()); found != edits_.end()) {
            const Edit& change = found->second;
            width = change.before.size() + change.text.size() + change.after.size();
        }
        columns.push_back({begin, begin + width});
        shift += width - token.text.size();
    }
    return columns;
}

}  // namespace simcc
