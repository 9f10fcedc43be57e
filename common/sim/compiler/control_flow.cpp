#include "control_flow.hpp"

#include <algorithm>

namespace simcc {

ControlFlow::ControlFlow(std::vector<std::vector<std::size_t>> successors)
    : successors_(std::move(successors)),
      predecessors_(successors_.size()),
      forward_(successors_.size()) {
    for (std::size_t block = 0; block < successors_.size(); ++block) {
        for (const std::size_t next : successors_[block]) predecessors_[next].push_back(block);
    }
    std::vector<Visit> visits(successors_.size(), Visit::notYet);
    for (std::size_t block = 0; block < successors_.size(); ++block) findLoops(block, visits);
    sort();
}

// A step to a block that the search is still inside of closes a loop.
void ControlFlow::findLoops(std::size_t block, std::vector<Visit>& visits) {
    if (visits[block] != Visit::notYet) return;
    visits[block] = Visit::open;
    for (const std::size_t next : successors_[block]) {
        if (visits[next] == Visit::open) {
            loops_[next].insert(next);
            growLoop(next, block);
        } else {
            forward_[block].push_back(next);
            findLoops(next, visits);
        }
    }
    visits[block] = Visit::done;
}

void ControlFlow::growLoop(std::size_t header, std::size_t block) {
    if (!loops_[header].insert(block).second) return;
    for (const std::size_t earlier : predecessors_[block]) growLoop(header, earlier);
}

std::size_t ControlFlow::loopsInCommon(std::size_t left, std::size_t right) const {
    return std::ranges::count_if(loops_, [&](const auto& loop) {
        return loop.second.contains(left) && loop.second.contains(right);
    });
}

void ControlFlow::sort() {
    std::vector<int> waitsFor(forward_.size());
    for (const auto& following : forward_) {
        for (const std::size_t next : following) ++waitsFor[next];
    }
    std::vector<std::size_t> ready;
    for (std::size_t block = 0; block < forward_.size(); ++block) {
        if (waitsFor[block] == 0) ready.push_back(block);
    }
    while (!ready.empty()) {
        const std::size_t last = order_.empty() ? 0 : order_.back();
        const auto closest = std::ranges::max_element(
            ready, {}, [&](std::size_t block) { return loopsInCommon(block, last); });
        order_.push_back(*closest);
        ready.erase(closest);
        for (const std::size_t next : forward_[order_.back()]) {
            if (--waitsFor[next] == 0) ready.push_back(next);
        }
    }
}

bool ControlFlow::leavesLoop(std::size_t block) const {
    return std::ranges::any_of(successors_[block], [&](std::size_t next) {
        return loopsInCommon(block, next) < loopsInCommon(block, block);
    });
}

const std::set<std::size_t>* ControlFlow::loopAt(std::size_t block) const {
    const auto found = loops_.find(block);
    return found != loops_.end() ? &found->second : nullptr;
}

}  // namespace simcc
