// Turns instrumented assembly into that of an estimated object: see <sim/listing.hpp>.
#pragma once

#include <string>
#include <string_view>

namespace simcc {

// `assembly` has the sanitizers' calls at each basic block and before each access. In the code that
// kernels count with, they become calls that report a stretch. Everywhere else they are removed.
std::string withListing(std::string_view assembly);

}  // namespace simcc
