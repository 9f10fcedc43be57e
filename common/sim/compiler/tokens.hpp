// A preprocessed file as tokens that can be edited in place, leaving every line where it was.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace simcc {

struct Token {
    std::string_view text;  // a word, a literal, `::`, `->`, `...` or one punctuation mark
    std::string_view file;
    int line = 0;
    int column = 0;
    bool inSystemHeader = false;  // or from a macro of one
    bool inUsersFile = true;
};

// The tokens from `begin` up to, but without, `end`.
struct Range {
    std::size_t begin = 0;
    std::size_t end = 0;
};

// A file's name as it is, given how a line marker or an assembler's directive quotes it.
std::string unescaped(std::string_view quoted);

class Tokens {
public:
    // `source` must outlive the tokens.
    explicit Tokens(std::string_view source);

    std::size_t size() const { return tokens_.size(); }
    const Token& at(std::size_t index) const { return tokens_.at(index); }
    std::string_view source() const { return source_; }
    const std::set<std::string_view>& usersFiles() const { return usersFiles_; }
    const std::set<std::string_view>& systemFiles() const { return systemFiles_; }

    // Empty past either end, so that a pattern can look around freely.
    std::string_view operator[](std::size_t index) const;
    bool isWord(std::size_t index) const;
    bool isAnyOf(std::size_t index, std::initializer_list<std::string_view> texts) const;

    // The other bracket of a pair of (), [] or {}; size() if there is none.
    std::size_t partner(std::size_t index) const;
    // The next token, stepping over a bracketed group as a whole.
    std::size_t skip(std::size_t index) const;
    // The parts of a range between the commas that are outside brackets.
    std::vector<Range> splitAtCommas(Range range, bool anglesAreBrackets) const;
    // The tokens that share a line with this one.
    Range lineAround(std::size_t index) const;
    // The original text of a range, on one line.
    std::string spell(Range range) const;

    void replace(std::size_t index, std::string text);
    void erase(Range range);
    void insertBefore(std::size_t index, const std::string& text);
    void insertAfter(std::size_t index, const std::string& text);
    std::string edited() const;
    // For each token, the columns that it takes in edited(), with what was inserted around it.
    std::vector<Range> editedColumns() const;

private:
    struct Edit {
        std::string before;
        std::string text;
        std::string after;
    };

    Edit& edit(std::size_t index);
    void followMarker(std::string_view directive, Token& place);
    void pairBrackets();

    std::string_view source_;
    std::set<std::string_view> usersFiles_;
    std::set<std::string_view> systemFiles_;
    std::vector<Token> tokens_;
    std::vector<std::size_t> partners_;
    std::map<std::size_t, Edit> edits_;
};

}  // namespace simcc
