#include "core/error.hpp"
#include "engines/fused_or_not.hpp"

namespace lab::lenet {

bool isInWorkspace() { return true; }

std::optional<std::string> obstacleToFused(const std::string& /*name*/, const Model& /*model*/) {
    return "it is not part of a student's workspace";
}

std::unique_ptr<Engine> makeFusedStep(const std::string& name, const Model& /*model*/,
                                      const Recipe& /*recipe*/) {
    throw UserError("{} is not part of a student's workspace", name);
}

}  // namespace lab::lenet
