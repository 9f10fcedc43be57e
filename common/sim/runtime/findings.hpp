// What the checks have found. One line of source has one finding of a kind, with a count.
#pragma once

#include <vector_types.h>

#include <cstdint>
#include <list>
#include <optional>
#include <sim/reasons.hpp>
#include <string>
#include <vector>

#include "runtime/buffer.hpp"
#include "runtime/context.hpp"
#include "runtime/source_lines.hpp"

namespace sim {

struct ThreadPlace {
    uint3 block;
    uint3 thread;
};

// The earlier access of a race, or the other barrier.
struct OtherSide {
    SourceLine where;
    std::optional<ThreadPlace> place;
    Action access;
    std::string work;  // in the place of a thread: a kernel or a copy in another stream
};

struct Finding {
    Kind kind;
    Severity severity = Severity::error;
    Reason reason;
    std::string message;                  // what happened
    std::string finerAdvice;              // one of sim::advice, in the place of the reason's own
    std::string remark;                   // a further sentence, before the advice
    SourceLine where;                     // the calling line, unless given
    std::string kernel;                   // this and `place` are the running ones, unless given
    SourceLine calledFrom;                // the launch, or the call of the host function
    std::optional<std::uint64_t> launch;  // the running one's number
    std::optional<ThreadPlace> place;
    std::optional<OtherSide> other;

    std::optional<Action> access;
    std::string buffer;
    SourceLine allocated;
    std::optional<std::int64_t> index;  // in elements
    std::optional<std::int64_t> size;
    std::vector<std::string> alsoBuffers;  // others that the same line misuses in the same way

    std::uint64_t count = 1;
    bool withdrawn = false;
    std::int64_t moment = 0;  // for a debugger: see debugger.hpp

    void setBuffer(const Buffer& subject);
    void explain(Reason why, std::string finer = "") {
        reason = why;
        finerAdvice = std::move(finer);
    }
    std::string cause() const {
        return finerAdvice.empty() ? std::string(adviceFor(reason)) : finerAdvice;
    }
};

// Returns the line's finding, new or not. In a process that is not checked it returns null.
Finding* report(Finding finding, const Buffer* subject = nullptr);

// Later evidence has cleared it, or explains it better.
inline void withdraw(Finding& finding) { finding.withdrawn = true; }

// Where the quick path below keeps the finding of one instruction.
Finding*& findingAt(const void* site, Kind kind, Severity severity);

// For faults that may recur millions of times: `describe` fills in the finding the first time only.
template <typename Describe>
Finding& reportAt(const void* site, Kind kind, Severity severity, Describe describe) {
    Finding*& known = findingAt(site, kind, severity);
    if (known != nullptr) {
        ++known->count;
    } else {
        Finding finding{.kind = kind, .severity = severity, .where = lineOf(site)};
        describe(finding);
        known = report(std::move(finding));
    }
    return *known;
}

// In order of appearance.
std::list<Finding>& allFindings();
// The same, without those withdrawn and the warnings that an error covers.
std::list<Finding> findings();

}  // namespace sim
