// The loops of a function, and the order in which a warp takes its basic blocks.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <vector>

namespace simcc {

class ControlFlow {
public:
    // For each block, those that can follow it. The function starts at block 0.
    explicit ControlFlow(std::vector<std::vector<std::size_t>> successors);

    // Each block comes after those that lead to it, and a loop's blocks stay together.
    const std::vector<std::size_t>& order() const { return order_; }
    const std::vector<std::size_t>& predecessors(std::size_t block) const {
        return predecessors_[block];
    }
    bool leavesLoop(std::size_t block) const;
    // The blocks of the loop that starts at this one, if one does.
    const std::set<std::size_t>* loopAt(std::size_t block) const;

private:
    enum class Visit { notYet, open, done };

    void findLoops(std::size_t block, std::vector<Visit>& visits);
    void growLoop(std::size_t header, std::size_t block);
    std::size_t loopsInCommon(std::size_t left, std::size_t right) const;
    void sort();

    std::vector<std::vector<std::size_t>> successors_;
    std::vector<std::vector<std::size_t>> predecessors_;
    std::vector<std::vector<std::size_t>> forward_;       // the successors that repeat no loop
    std::map<std::size_t, std::set<std::size_t>> loops_;  // by their first blocks
    std::vector<std::size_t> order_;
};

}  // namespace simcc
