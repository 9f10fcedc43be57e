#include "check/calls.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <iterator>
#include <sstream>

namespace lab::check {
namespace {

using Call = std::vector<std::string>;

std::vector<Call> parse(const std::vector<std::string>& lines) {
    std::vector<Call> calls;
    for (const std::string& line : lines) {
        std::istringstream words(line);
        Call call{std::istream_iterator<std::string>(words), {}};
        if (!call.empty()) calls.push_back(call);
    }
    return calls;
}

std::string sizesOf(const Call& call) {
    std::string sizes;
    for (const std::string& word : call)
        if (std::isdigit(static_cast<unsigned char>(word.back())) != 0 &&
            (word.front() == '-' || std::isdigit(static_cast<unsigned char>(word.front())) != 0))
            sizes += (sizes.empty() ? "" : ", ") + word;
    return sizes;
}

std::ptrdiff_t countOf(const std::vector<Call>& calls, const std::string& function) {
    return std::ranges::count_if(calls, [&](const Call& call) { return call.front() == function; });
}

// `number` counts the student's calls from 1.
void compareArguments(const Call& made, const Call& right, std::size_t number,
                      std::vector<Mistake>& mistakes) {
    const std::string where = fmt::format("Call {}, to {},", number, made.front());
    if (sizesOf(made) != sizesOf(right))
        mistakes.push_back(
            {"wrong-size", fmt::format("{} is given the sizes ({}), and its data has ({}).", where,
                                       sizesOf(made), sizesOf(right))});
    for (std::size_t i = 1; i < std::min(made.size(), right.size()); ++i) {
        if (right[i] == "@" && made[i].front() == '@' && made[i] != fmt::format("@{}", number - 1))
            mistakes.push_back({"wrong-buffer", where + " does not read the buffer that the call "
                                                        "before it wrote."});
        if (std::isalpha(static_cast<unsigned char>(right[i].front())) != 0 && made[i] != right[i])
            mistakes.push_back(
                {"wrong-buffer",
                 fmt::format("{} needs `{}`, and is given {}.", where, right[i],
                             made[i].front() == '@' ? "another buffer" : "`" + made[i] + "`")});
    }
}

}  // namespace

void reviewCalls(Trial& trial) {
    for (const Call& call : parse(trial.calls)) {
        const std::string& function = call.front();
        for (const std::string& word : call) {
            if (word == "same" && function.find("Tanh") == std::string::npos)
                trial.blame("in-place",
                            "{} is given one buffer as both input and output. Its "
                            "threads would overwrite values that others still need.",
                            function);
            if (!word.starts_with("block:")) continue;
            const double threads = std::atof(word.substr(word.find(':') + 1).c_str());
            if (threads < 1 || threads > 1024)
                trial.blame("too-many-threads",
                            "{} is given a block of {} threads. A block holds from 1 to 1,024, "
                            "so its launch would be refused.",
                            function, threads);
        }
    }
}

std::vector<Mistake> mistakesInCalls(const Trial& trial) {
    if (!trial.exercise->calls || trial.calls.empty()) return {};
    const std::vector<Call> made = parse(trial.calls);
    const std::vector<Call> right = parse(trial.exercise->calls(trial));
    const auto functionAt = [](const std::vector<Call>& calls, std::size_t i) {
        return i < calls.size() ? calls[i].front() : "";
    };

    std::vector<Mistake> mistakes;
    std::size_t m = 0;
    for (std::size_t r = 0; r < right.size() || m < made.size();) {
        const std::string did = functionAt(made, m);
        const std::string should = functionAt(right, r);
        if (did == should) {
            compareArguments(made[m], right[r++], m + 1, mistakes);
            ++m;
        } else if (countOf(made, should) < countOf(right, should)) {
            mistakes.push_back(
                {"missing-layer", fmt::format("A call to {} is missing {}.", should,
                                              m == 0 ? "at the start"
                                                     : fmt::format("after call {}, to {}", m,
                                                                   functionAt(made, m - 1)))});
            ++r;
        } else if (did == functionAt(right, r + 1) && should == functionAt(made, m + 1)) {
            mistakes.push_back(
                {"layer-order",
                 fmt::format("{} comes after {}, and belongs before it.", should, did)});
            r += 2;
            m += 2;
        } else if (countOf(made, did) > countOf(right, did)) {
            mistakes.push_back(
                {"extra-layer", fmt::format("Call {}, to {}, does not belong there.", ++m, did)});
        } else {
            break;
        }
    }
    return mistakes;
}

}  // namespace lab::check
