// The functions of the user's files, and where each of them may run.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "tokens.hpp"

namespace simcc {

enum class Space { host, device, both, kernel, unknown };

struct Function {
    std::string_view name;  // "operator" for any of those
    Range head;             // up to the end of the parameters
    Range parameters;
    Range body;  // with its braces; empty if this is only a declaration
    Space space = Space::unknown;
    std::size_t scope = 0;  // where its class's or its namespace's braces open
    bool isMember = false;
    bool isOnDemand = false;  // a template, or inline or static: compiled only where it is used

    bool isDefinition() const { return body.begin < body.end; }
    bool isDeviceOnly() const { return space == Space::device || space == Space::kernel; }
};

// It reads declarations, not types, and where it is in doubt it says nothing.
class Outline {
public:
    explicit Outline(const Tokens& tokens);

    const std::vector<Function>& functions() const { return functions_; }
    std::vector<const Function*> named(std::string_view name) const;
    // The space that all functions of this name have, or `unknown`.
    Space spaceOf(std::string_view name) const;

    // The definition that holds a token, or null. A local class, and a lambda that names its own
    // space, are no part of the function around them.
    const Function* around(std::size_t token) const { return owners_.at(token); }

    // The declarations of classes' variables.
    const std::vector<Range>& fields() const { return fields_; }
    bool isInFieldOrParameter(std::size_t token) const;

private:
    void scan(Range range, std::size_t scope, bool inClass);
    void add(std::size_t start, std::size_t open, Range body, std::size_t scope, bool inClass);
    void doubtDisagreements();
    void claimTokens(const Function& function);

    const Tokens& tokens_;
    std::vector<Function> functions_;
    std::multimap<std::string_view, const Function*> byName_;
    std::vector<const Function*> owners_;
    std::vector<Range> fields_;
};

// The token after a name and its template arguments, if it has any. A <<< starts none.
std::size_t afterName(const Tokens& tokens, std::size_t name);

}  // namespace simcc
