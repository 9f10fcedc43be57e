// Lab 1: adds and multiplies matrices on the CPU and on the GPU, and times both.
#include "options.hpp"
#include "program/arguments.hpp"

int main(int argc, char** argv) {
    constexpr int kMaxSide = 1'000'000;
    lab::matrix::Options options;

    CLI::App app("Adds two N x P matrices and multiplies two N x N ones, on the CPU and the GPU.");
    app.add_option("N", options.n, "Rows (default: 1000, or 200 for one run on the simulator)")
        ->check(CLI::Range(1, kMaxSide));
    app.add_option("P", options.p, "Columns (default: N)")->check(CLI::Range(1, kMaxSide));
    lab::addSizeOption(app, "--block", options.blockX, options.blockY, 1024,
                       "Threads in a block, along x and along y");
    app.add_option("--op", options.operation, "Which operation to run")
        ->check(CLI::IsMember({"all", "add", "mult"}))
        ->capture_default_str();
    app.add_option("--sweep", options.sweep,
                   "Time every size up to N, many block shapes, or each product kernel")
        ->check(CLI::IsMember({"sizes", "blocks", "ladder"}));
    app.add_option("--cpu", options.cpu, "Run the CPU side; auto skips a slow product")
        ->check(CLI::IsMember({"auto", "always", "never"}))
        ->capture_default_str();
    lab::addCommonOptions(app, options);

    if (const auto status = lab::parseArguments(app, argc, argv)) return *status;
    return lab::runProgram(options, [&] { return lab::matrix::run(options); });
}
