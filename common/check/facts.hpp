// What is certain about the first cell that is wrong: who wrote it and from what, or why nobody
// did.
#pragma once

#include "check/inquiry.hpp"
#include "check/verdict.hpp"

namespace lab::check {

// Nothing if every cell is right, or if the call never returned.
std::optional<Fact> firstFact(const Trial& trial, Inquiry& inquiry);

// For each result that is wrong, how many of its cells are.
std::vector<std::string> countWrongCells(const Trial& trial);

}  // namespace lab::check
