#include "translation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "annotate.hpp"
#include "arch.hpp"
#include "explain.hpp"
#include "features.hpp"
#include "host_loops.hpp"
#include "kernels.hpp"
#include "listing.hpp"
#include "rewrite.hpp"
#include "source_rules.hpp"
#include "space_rules.hpp"
#include "steps.hpp"
#include "text.hpp"
#include "thrust.hpp"
#include "unset.hpp"
#include "warnings.hpp"

namespace simcc {
namespace {

enum class Language { cuda, cpp, c };

Language languageOf(const std::filesystem::path& source) {
    const std::string extension = source.extension();
    if (extension == ".c") return Language::c;
    return matchesAny(extension, ".cpp$ .cc$ .cxx$") ? Language::cpp : Language::cuda;
}

bool hasErrors(const Messages& messages) {
    return std::ranges::any_of(messages, &Message::isError);
}

Status conclude(const Messages& messages) {
    print(messages);
    return hasErrors(messages) ? kDoesNotBuild : kBuilt;
}

class Translation {
public:
    Translation(const Options& options, const Compiler& compiler, std::string source,
                std::string object)
        : options_(options),
          compiler_(compiler),
          source_(std::move(source)),
          object_(std::move(object)) {
        if (language_ == Language::c) std::erase(command_, "-std=gnu++17");
        if (watchesHostLoops_) addHeaders({"sim/host_loops.hpp"});
    }

    Status run() {
        const auto text = preprocess({});
        if (!text) return kDoesNotBuild;
        Tokens tokens(*text);
        if (language_ == Language::cpp && includes(tokens, "cuda_runtime_api.h") &&
            addHeaders({"sim/rewritten.hpp"})) {
            return run();  // so that its buffers can be named
        }
        if (language_ != Language::cuda || !mentionsArch(tokens)) return compile(tokens);

        const auto forDevice = preprocess({kDeviceMacro});
        return forDevice ? compile(mergeReadings(tokens, Tokens(*forDevice))) : kDoesNotBuild;
    }

private:
    // ---- Preprocessing

    Words preprocessor() const {
        Words command = command_ + wordsOf(kCommonMacros);
        if (language_ == Language::cuda && !options_.precompiled.empty()) {
            command += {"-fpch-preprocess", "-isystem", options_.precompiled};
        }
        command += {"-E", "-isystem", options_.headers, "-isystem", scratch_ / "empty"};
        if (language_ == Language::cuda) {
            command +=
                wordsOf(kNvccMacros) + wordsOf("-include cuda_runtime.h -include sim/nvcc.hpp");
        }
        for (const std::string& header : addedHeaders_) command += {"-include", header};
        command += options_.forPreprocessor + thrustFlags_;
        if (std::ranges::count(command, "-MF") > std::ranges::count(command, "-MT")) {
            command += {"-MQ", options_.output};
        }
        return command + Words{"-x", language_ == Language::c ? "c" : "c++", source_, "-o", unit_};
    }

    // An empty file takes the place of each CUDA header that we lack.
    std::optional<std::string> preprocess(const Words& macros) {
        while (true) {
            const Outcome outcome = execute(preprocessor() + macros, scratch_);
            std::string text = outcome.succeeded ? readFile(unit_) : outcome.messages;
            auto headers = cudaHeadersIn(text);
            if (supplyThrust(headers, thrustFlags_, scratch_) || emptyHeaders(headers)) continue;
            print(explainMissingHeaders(parseMessages(outcome.messages)));
            return outcome.succeeded ? std::optional(std::move(text)) : std::nullopt;
        }
    }

    // These two return whether any of the headers is new.

    bool emptyHeaders(const std::set<std::string>& headers) {
        const std::size_t known = emptiedHeaders_.size();
        for (const std::string& header : headers) {
            if (std::filesystem::exists(options_.headers + "/" + header)) continue;
            const std::filesystem::path empty = scratch_ / ("empty/" + header);
            std::filesystem::create_directories(empty.parent_path());
            writeFile(empty, "\n");
            emptiedHeaders_.insert(header);
        }
        return emptiedHeaders_.size() > known;
    }

    bool addHeaders(std::set<std::string> headers) {
        const std::size_t known = addedHeaders_.size();
        addedHeaders_.merge(headers);
        return addedHeaders_.size() > known;
    }

    bool includes(const Tokens& tokens, std::string_view patterns) const {
        return std::ranges::any_of(tokens.systemFiles(), [&](std::string_view quoted) {
            const std::string file = unescaped(quoted);
            return file.starts_with(options_.headers + "/") &&
                   matchesAny(file.substr(options_.headers.size() + 1), patterns);
        });
    }

    // NVIDIA's headers bring parts of the C library along, and programs come to rely on that.
    std::set<std::string> headersBroughtAlong(const Tokens& tokens) const {
        if (!emptiedHeaders_.empty() ||
            includes(tokens, "cooperative_groups cublas curand cub/ cuda/ mma.h thrust/")) {
            return {"assert.h", "float.h", "stdint.h", "stdio.h"};
        }
        if (includes(tokens, "cuda.h")) return {"stdint.h"};
        return {};
    }

    // ---- Compiling

    Status compile(const std::string& text) {
        Tokens tokens(text);
        return compile(tokens);
    }

    Status compile(Tokens& tokens) {
        const Outline outline(tokens);
        const bool isCuda = language_ == Language::cuda;
        if (const Messages errors = isCuda ? checkSource(tokens, outline) : Messages();
            !errors.empty()) {
            return conclude(errors);
        }

        if (isCuda || addedHeaders_.contains("sim/rewritten.hpp")) {
            rewrite(tokens, outline, options_.mode);
        }
        if (isCuda) assertMemoryLimits(tokens, outline);
        if (isChecked_ && language_ != Language::c && !compiler_.fillsUnsetVariables) {
            fillUnsetVariables(tokens, outline);
        }
        if (watchesHostLoops_) watchHostLoops(tokens, outline);
        if (isCuda && options_.steps) noteSteps(tokens, outline);
        if (isCuda && std::ranges::count(options_.forCompiler, "-g") > 0)
            keepLocalsToTheEnd(tokens, outline);
        writeFile(unit_, tokens.edited() + redirections(options_.mode));

        // The rules need unoptimised assembly, which is on the way to a checked object anyway.
        const Words input = {"-x", language_ == Language::c ? "cpp-output" : "c++-cpp-output",
                             unit_};
        const bool isPlain = options_.mode == "plain";
        const Words output = !isPlain ? Words{"-S", "-o", assembly_} : Words{"-c", "-o", object_};
        const Outcome outcome =
            execute(command_ + wordsOf(kWarningFlags) + input + output, scratch_);
        Messages messages;
        for (const Message& message : parseMessages(outcome.messages)) {
            messages.push_back(checkArrayLength(message, tokens, outline).value_or(message));
        }
        messages = chooseWarnings(messages, tokens, outline);
        if (!outcome.succeeded) return explainFailure(tokens, outline, outcome.messages, messages);

        if (isCuda && !options_.isKnownValid)
            std::ranges::copy(checkCalls(tokens, outline), std::back_inserter(messages));
        if (!isPlain && !hasErrors(messages)) {
            if (!isChecked_) writeFile(assembly_, withListing(readFile(assembly_)));
            const Outcome assembled =
                execute({options_.compiler, "-c", assembly_, "-o", object_}, scratch_);
            if (!assembled.succeeded) {
                return explainFailure(tokens, outline, assembled.messages,
                                      parseMessages(assembled.messages));
            }
        }
        if (hasErrors(messages)) std::filesystem::remove(object_);
        return conclude(messages);
    }

    Messages checkCalls(const Tokens& tokens, const Outline& outline) const {
        const std::string path = isChecked_ ? assembly_ : scratch_ / "unoptimised.s";
        if (!isChecked_) {
            const Words flags = wordsOf("-O0 -fno-builtin -fno-sanitize=thread -w -S");
            if (!execute(command_ + flags + Words{unit_, "-o", path}, scratch_).succeeded)
                return {};
        }
        const std::string text = readFile(path);
        return checkSpaces(tokens, outline, readAssembly(text, tokens, outline));
    }

    Status explainFailure(const Tokens& tokens, const Outline& outline, const std::string& output,
                          const Messages& messages) {
        const auto lacksHeader = [](const Message& message) {
            return !headerOf(undeclaredName(message)).empty();
        };
        if (std::ranges::any_of(messages, lacksHeader) && addHeaders(headersBroughtAlong(tokens))) {
            return run();
        }
        if (Tokens unedited(tokens.source());
            eraseUnusedHelpers(unedited, outline, output, emptiedHeaders_)) {
            return compile(unedited.edited());
        }

        const Vocabulary vocabulary(options_.headers);
        auto refusal = unsupportedFeature(tokens, output, emptiedHeaders_);
        if (!refusal) refusal = unsupportedName(messages, tokens, outline, vocabulary);
        if (language_ == Language::c && includes(tokens, "cuda")) {
            refusal = Message{.file = source_,
                              .text =
                                  "the simulator does not support CUDA's headers in C: rename "
                                  "this file to .cu, or run it with --backend cuda."};
        }
        if (refusal) {
            print({*refusal});
            return kUnsupported;
        }
        print(explainErrors(messages, tokens, outline, vocabulary));
        if (!hasErrors(messages)) fmt::print(stderr, "{}", output);  // the compiler itself failed
        return kDoesNotBuild;
    }

    const Options& options_;
    const Compiler& compiler_;
    const std::string source_;
    const std::string object_;
    const Language language_ = languageOf(source_);
    const bool isChecked_ = isChecked(options_.mode);
    const bool watchesHostLoops_ = options_.watchesHostLoops && language_ != Language::c;
    Words command_ = compiler_.command + options_.forCompiler;

    const ScratchFolder scratch_;
    const std::string unit_ = scratch_ / "unit.ii";
    const std::string assembly_ = scratch_ / "unit.s";
    std::set<std::string> emptiedHeaders_;
    std::set<std::string> addedHeaders_;
    Words thrustFlags_;
};

}  // namespace

Status translate(const Options& options, const Compiler& compiler, const std::string& source,
                 const std::string& object) {
    return Translation(options, compiler, source, object).run();
}

}  // namespace simcc
