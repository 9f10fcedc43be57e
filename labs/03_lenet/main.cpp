// Lab 3: trains LeNet-5, and runs it.
#include <map>

#include "commands/options.hpp"
#include "network/settings.hpp"
#include "program/arguments.hpp"

namespace {

using namespace lab;
using namespace lab::lenet;

constexpr int kMaxCount = 1'000'000'000;

template <typename Enum>
void addChoice(CLI::App& app, const std::string& name, Enum& value,
               const std::map<std::string, Enum>& choices, const std::string& help) {
    auto* option = app.add_option_function<std::string>(
        name, [&value, choices](const std::string& text) { value = choices.at(text); }, help);
    option->check(CLI::IsMember(choices));
    for (const auto& [text, choice] : choices)
        if (choice == value) option->default_str(text);
}

template <typename Number>
void addNumber(CLI::App& app, const std::string& name, Number& value, Number least, Number most,
               const std::string& help) {
    // Unlike CLI::Range, this refuses NaN.
    const auto inRange = [least, most](const std::string& text) -> std::string {
        Number number{};
        if (CLI::detail::lexical_cast(text, number) && number >= least && number <= most) return "";
        return fmt::format("'{}' is not a number from {} to {}", text, least, most);
    };
    app.add_option(name, value, help)->check(inRange)->capture_default_str();
}

// How to read a file of weights.
void addModelOptions(CLI::App& command, Options& options) {
    command.add_option("--model", options.model,
                       "tp (the lab's LeNet-5), relu (the same with ReLU and max pooling), or a "
                       "list of layers, as in \"conv 8@3, relu, maxpool 2, dense 10\"");
    command.add_flag("--mean-bias", options.meanBias,
                     "For a 1012 file, a C trainer's format that starts with that number: average "
                     "the bias values where they differ within a channel");
}

CLI::App& addFileCommand(CLI::App& app, const std::string& name, const std::string& help,
                         Options& options) {
    CLI::App& command = *app.add_subcommand(name, help);
    command
        .add_option("FILE", options.weights,
                    "Weights, as safetensors or as a 1012 file (see --mean-bias)")
        ->required();
    addModelOptions(command, options);
    command.add_flag("--json", options.json, "Print the results as JSON");
    return command;
}

// What every subcommand that runs a network takes.
CLI::App& addRunCommand(CLI::App& app, const std::string& name, const std::string& help,
                        Options& options) {
    CLI::App& command = *app.add_subcommand(name, help);
    const bool trains = name == "train";
    command
        .add_option(
            "--weights", options.weights,
            trains ? "Start from these" : "The network: a file, or a folder of Keras's raw arrays")
        ->type_name("FILE")
        ->required(!trains);
    addDataOption(command, options.data);
    command
        .add_option(
            "--engine", options.engine,
            "What computes: kernels runs the exercises; the others are the course's own code")
        ->check(CLI::IsMember({"auto", "cpu", "kernels", "fused", "fused-tf32"}))
        ->capture_default_str();
    addModelOptions(command, options);
    addChoice(command, "--loss", options.recipe.loss, kLossNames, "How a wrong answer is measured");
    command.add_option("--classes", options.classes, "The classes' names, with commas between")
        ->delimiter(',');
    addCommonOptions(command, options);
    return command;
}

void addLimit(CLI::App& command, Options& options) {
    command.add_option("--limit", options.limit, "Use only this many images of each set")
        ->check(CLI::Range(1, kMaxCount).description(""));
}

void addChosenImages(CLI::App& command, Options& options) {
    addNumber(command, "--index", options.index, 0, kMaxCount, "The first test image");
    addNumber(command, "--count", options.count, 1, kMaxCount, "How many images");
}

void addTraining(CLI::App& command, Options& options) {
    Recipe& recipe = options.recipe;
    addNumber(command, "--epochs", recipe.epochs, 1, 10'000, "Passes over the training images");
    addNumber(command, "--batch", recipe.batch, 1, 1'000'000, "Images in a step");
    addChoice(command, "--optimizer", recipe.optimizer, kOptimizerNames, "How weights are updated");
    addNumber(command, "--lr", recipe.rate, 0.0F, 1e30F, "The learning rate, or its peak");
    addChoice(command, "--schedule", recipe.schedule, kScheduleNames,
              "How the rate changes during the run");
    addNumber(command, "--momentum", recipe.momentum, 0.0F, 0.9999F, "SGD's momentum");
    addNumber(command, "--beta1", recipe.beta1, 0.0F, 0.9999F, "Adam's memory of the gradient");
    addNumber(command, "--beta2", recipe.beta2, 0.0F, 0.99999F, "Adam's memory of its square");
    addChoice(command, "--init", recipe.initialisation, kInitialisationNames,
              "How the first weights are drawn");
    command.add_option("--save", options.save, "Save a checkpoint after each epoch")
        ->type_name("FILE");
    command.add_option("--resume", options.resume, "Continue the run that saved this checkpoint")
        ->type_name("FILE");
    command.add_option("--metrics", options.metrics, "Save the learning curves, for ./lab plot")
        ->type_name("FILE.json");
    addNumber(command, "--hold-out", options.holdOut, 0, kMaxCount,
              "Do not train on the last N training images, and score the network on them. The test "
              "images are not read, so they stay a fair test of the settings that you choose");
    addLimit(command, options);
}

void addBench(CLI::App& app, Options& options) {
    CLI::App& command = *app.add_subcommand("bench", "Check engines, then time them on LeNet-5");
    addDataOption(command, options.data);
    command.add_option("--engines", options.engines, "What to time, with commas between")
        ->delimiter(',')
        ->check(CLI::IsMember(
            {"auto", "cpu", "kernels", "fused-phases", "fused-groups", "fused", "fused-tf32"}));
    command.add_option("--batches", options.batches, "Batch sizes, with commas between")
        ->delimiter(',')
        ->check(CLI::Range(1, 1'000'000).description(""));
    addNumber(command, "--repeats", options.repeats, 1, 1000, "Epochs to take the median of");
    command.add_option("--export", options.exportTo, "Leave the trial here, for the peers")
        ->check(CLI::ExistingDirectory);
    command.add_flag("--json", options.json, "Print the results as JSON");
    addLimit(command, options);
}

}  // namespace

int main(int argc, char** argv) {
    Options options;
    CLI::App app("Trains LeNet-5, and runs it.");
    app.require_subcommand(1);
    addTraining(addRunCommand(app, "train", "Learn weights from a data set", options), options);
    addLimit(addRunCommand(app, "eval", "Score weights on the test images", options), options);
    addChosenImages(addRunCommand(app, "predict", "Classify some test images", options), options);
    addChosenImages(addRunCommand(app, "compare",
                                  "Find the first layer that departs from the reference", options),
                    options);
    addBench(app, options);
    addFileCommand(app, "inspect", "Show the layers in a file of weights", options);
    addFileCommand(app, "convert", "Save weights in another format", options)
        .add_option("OUT", options.save,
                    "NAME.safetensors; NAME/ for a folder of raw arrays in Keras's order; or "
                    "NAME.bin for a 1012 file")
        ->required();
    const std::map<std::string, int (*)(const Options&)> commands = {
        {"train", train},     {"eval", eval},       {"predict", predict},
        {"compare", compare}, {"inspect", inspect}, {"convert", convertWeights},
        {"bench", bench}};

    if (argc < 2 || (argv[1][0] != '-' && !commands.contains(argv[1]))) {
        fmt::print(stderr, "error: start with train, eval, predict, compare, inspect or convert\n");
        return kExitBadInput;
    }
    if (const auto status = parseArguments(app, argc, argv)) return *status;
    options.recipe.seed = options.seed;
    const CLI::App& command = *app.get_subcommands().front();
    for (const CLI::Option* option : command.parse_order())
        options.typedOptions.push_back(option->get_single_name());
    return runProgram(options, [&] { return commands.at(command.get_name())(options); });
}
