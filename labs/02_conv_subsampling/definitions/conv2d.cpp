// The convolution, with a thread for each output pixel.
#include "convolution.hpp"

namespace lab::check::conv2d {
Definition define() { return convDefinition(); }
}  // namespace lab::check::conv2d
