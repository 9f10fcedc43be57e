#include "program/program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <new>
#include <set>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/print.hpp"
#include "device/backend.hpp"
#include "device/check.hpp"
#include "device/estimate.hpp"
#include "exercise/table.hpp"

namespace lab {
namespace {

bool contains(const std::vector<std::string>& names, const std::string& name) {
    return std::ranges::find(names, name) != names.end();
}

void fillInMissingExercises() {
    allowStandIns([said = std::set<std::string>()](const StandInCall& call) mutable {
        if (said.emplace(call.exercise).second)
            fmt::print(stderr, "Filled in by the CPU reference: {}, which {}\n", call.exercise,
                       call.lack == Lack::Unwritten ? "is not written yet" : "does not compile");
        return true;
    });
}

}  // namespace

int fail(const std::string& message, int status) {
    std::fflush(stdout);
    fmt::print(stderr, "{}{}\n", std::getenv("LENET_BARE_ERRORS") ? "" : "error: ", message);
    return status;
}

int runProgram(const CommonOptions& options, const std::function<int()>& work) {
    try {
        computeInFull();
        if (options.fillIn) fillInMissingExercises();
        if (!options.dump.empty()) requireWritable(options.dump);
        return work();
    } catch (const UserError& error) {
        return fail(error.what(), kExitBadInput);
    } catch (const std::bad_alloc&) {
        return fail("there is not enough memory for these sizes", kExitBadInput);
    } catch (const CudaError& error) {
        const std::string advice = ". ./lab check, or ./lab run with --checked, gives the line.";
        return fail(error.what() + advice, kExitWrongWork);
    } catch (const std::exception& error) {
        return fail(error.what(), kExitWrongWork);
    }
}

void announceBackend() { fmt::print(stderr, "Back end: {}\n", describeBackend()); }

std::filesystem::path requireData(const std::filesystem::path& folder) {
    if (folder.empty())
        throw UserError(
            "there is no data set: give --data DIR or set LENET_DATA. ./lab data downloads MNIST, "
            "and assets/digits holds ten test images.");
    return folder;
}

void requirePrintable(const CommonOptions& options, const std::vector<std::string>& names) {
    for (const std::string& name : options.print)
        if (name != "all" && !contains(names, name))
            throw UserError("--print {}: no matrix has that name. There are: all, {}", name,
                            fmt::join(names, ", "));
}

void showTensors(const CommonOptions& options, const TensorFile& file) {
    for (const Tensor& tensor : file.tensors)
        if (contains(options.print, tensor.name) || contains(options.print, "all"))
            fmt::print(options.text(), "{}\n", formatTensor(tensor));
    if (!options.dump.empty()) writeSafetensors(options.dump, file);
}

}  // namespace lab
