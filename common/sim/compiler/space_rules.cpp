#include "space_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "declarations.hpp"
#include "text.hpp"

namespace simcc {
namespace {

// The libraries' functions that have one side only. Any that is not listed passes on both.
constexpr std::string_view kHostOnly =
    "rand$ srand$ random$ drand48$ time$ gettimeofday$ clock_gettime$ sleep$ usleep$ exit$ abort$ "
    "system$ calloc$ realloc$ qsort$ atoi$ atof$ puts$ putchar$ getchar$ fprintf$ sprintf$ "
    "snprintf$ scanf$ fscanf$ sscanf$ fopen$ fclose$ fread$ fwrite$ fputs$ fflush$ perror$ "
    "strlen$ strcpy$ strncpy$ strcat$ strcmp$ strncmp$ memcmp$ memmove$ toupper$ tolower$ "
    "isalpha$ isdigit$ cudaMemcpy$ cudaMemset$ cudaMemcpyToSymbol$ cudaMemcpyFromSymbol$ "
    "cudaMallocManaged$ cudaMallocHost$ cudaDeviceSynchronize$ cudaStreamSynchronize$ "
    "cudaEventCreate$ cudaEventSynchronize$ cudaEventElapsedTime$ cudaGetDeviceProperties$ "
    "cudaSetDevice$ cudaDeviceReset$ cudaMalloc$ cudaFree$";
constexpr std::string_view kDeviceOnly =
    "__syncthreads __syncwarp$ __threadfence __shfl_ __ballot_sync$ __any_sync$ __all_sync$ "
    "__activemask$ __ldg$ __popc$ __popcll$ __clz$ __ffs$ __brev$ __mul24$ __umul24$ __fdividef$ "
    "__saturatef$ __float_as_int$ __int_as_float$ clock64$ atomicAdd atomicSub atomicMin atomicMax "
    "atomicInc atomicDec atomicAnd atomicOr atomicXor atomicExch atomicCAS";

// Where we call a program's own function of such a name, nvcc may call CUDA's.
constexpr std::string_view kCudaHasToo =
    "min$ max$ umin$ umax$ abs$ rsqrt sinpi cospi normcdf fdividef$ fmin fmax make_";

// What device code may use of the C++ library, by header and by name.
constexpr std::string_view kDeviceHeaders = "cmath$ math.h$ cstdlib$ std_abs.h$ initializer_list$";
constexpr std::string_view kDeviceLibrary =
    "move$ forward$ addressof$ launder$ integral_constant$ nothrow$ terminate$ __";

// For an integer, or a float beside a double, these have only a template, which is host code.
constexpr std::string_view kFloatsOnly =
    "sqrt$ cbrt$ exp$ exp2$ log$ log2$ log10$ ceil$ floor$ round$ trunc$ fabs$ sin$ cos$ tan$ "
    "tanh$ atan$ atan2$ fmax$ fmin$ fmod$ hypot$";

std::string describe(const Function& function) {
    const char* kind = "the host function";
    if (function.space == Space::kernel) kind = "the kernel";
    if (function.space == Space::device) kind = "the __device__ function";
    if (function.space == Space::both) kind = "the __host__ __device__ function";
    return fmt::format("{} `{}`", kind, function.name);
}

class SpaceChecker {
public:
    SpaceChecker(const Tokens& tokens, const Outline& outline, const Assembly& assembly)
        : tokens_(tokens), outline_(outline), assembly_(assembly) {
        for (std::size_t index = 0; index < tokens.size(); ++index) {
            if (tokens.at(index).inUsersFile && tokens.isWord(index)) learnName(index);
        }
    }

    Messages check() {
        for (const Reference& reference : assembly_.references) checkReference(reference);
        for (const Function* function : assembly_.compiled) checkWords(*function);
        Messages errors;
        for (const auto& [start, error] : errors_) errors.push_back(error);
        return errors;
    }

private:
    void learnName(std::size_t index) {
        const std::string_view name = tokens_[index];
        const bool followsType =
            tokens_.isWord(index - 1) && !tokens_.isAnyOf(index - 1, {"return", "else", "do"});
        if (tokens_[index + 1] != "(" || followsType) ownNames_.insert(name);
        if (outline_.around(index) == nullptr) globalNames_.insert(name);
        if (isMemorySpace(tokens_, index) && declaresVariable(tokens_, index)) {
            const std::size_t end = findOutsideBrackets(tokens_, index, {";"});
            for (std::size_t part = index; part < std::min(end, tokens_.size()); ++part) {
                if (tokens_[part] == "[") part = tokens_.partner(part);
                deviceNames_.insert(tokens_[part]);
            }
        }
        if (matchesAny(name, "thrust$ cuda$ cub$")) renamesLibrary_ = true;
    }

    // One error to a line is enough.
    void refuse(std::size_t token, const std::string& sentence) {
        const std::size_t line = tokens_.lineAround(token).begin;
        if (!errors_.contains(line)) errors_.emplace(line, errorAt(tokens_.at(token), sentence));
    }

    bool hasWord(const Function& function, std::string_view word) const {
        for (std::size_t index = function.body.begin; index < function.body.end; ++index) {
            if (tokens_[index] == word) return true;
        }
        return false;
    }

    // nvcc compiles this for both sides, whoever calls it, and __CUDA_ARCH__ has not split it.
    bool isOnBothSides(const Function& function) const {
        return function.space == Space::both && !function.isOnDemand &&
               !hasWord(function, "inKernel");
    }

    bool isOnHost(const Function& function) const {
        return function.space == Space::host || isOnBothSides(function);
    }

    // Where `name` stands on the token's line, with `next` after it if that is given.
    std::optional<std::size_t> findNear(std::size_t token, std::string_view name,
                                        std::string_view next = {}) const {
        const Range line = tokens_.lineAround(token);
        for (std::size_t index = line.begin; index < line.end; ++index) {
            const bool isInBody = outline_.around(index) == outline_.around(token) &&
                                  index >= outline_.around(token)->head.end;
            if (isInBody && tokens_[index] == name &&
                (next.empty() || tokens_[afterName(tokens_, index)] == next)) {
                return index;
            }
        }
        return std::nullopt;
    }

    void checkReference(const Reference& reference) {
        const Function& user = *outline_.around(reference.token);
        const auto names = namesIn(reference.symbol);
        // The code that starts a kernel's threads stands at its braces.
        const bool isOurs = user.space == Space::kernel && (reference.token == user.body.begin ||
                                                            reference.token == user.body.end - 1);
        const bool isDestructor =
            mentions(reference.symbol, "D1Ev") || mentions(reference.symbol, "D2Ev");
        if (reference.token < user.head.end || isOurs || isDestructor ||
            findNear(reference.token, "__shared__")) {
            return;
        }
        const auto found = assembly_.definitions.find(reference.symbol);
        const Definition* definition =
            found == assembly_.definitions.end() ? nullptr : &found->second;
        const std::string_view name = names.empty() ? "" : names.back();

        if (matchesAny(reference.symbol, "threadIdx$ blockIdx$ blockDim$ gridDim$")) {
            checkBuiltInVariable(user, reference.token, name);
        } else if (definition != nullptr && definition->kind != Definition::Kind::function) {
            checkVariable(user, reference.token, name, definition->kind);
        } else if (definition != nullptr && definition->source != nullptr) {
            checkCall(user, reference, *definition->source);
        } else if (reference.symbol.starts_with(fmt::format("_ZSt{}{}I", name.size(), name)) &&
                   matchesAny(name, kFloatsOnly)) {
            checkMathsTemplate(user, reference.token, name);
        } else if (!names.empty() && names[0] == "std") {
            checkLibrary(user, reference.token, names.size() > 1 ? names[1] : "", definition);
        } else if (definition == nullptr && names.size() == 1 && isOnlyDeclared(name)) {
            checkCall(user, reference, *outline_.named(name)[0]);
        }
    }

    // A function of another file. Old programs declare the C library's functions themselves.
    bool isOnlyDeclared(std::string_view name) const {
        return outline_.spaceOf(name) != Space::unknown &&
               std::ranges::none_of(outline_.named(name), &Function::isDefinition) &&
               !matchesAny(name, "printf$ malloc$ free$ memcpy$ memset$ sqrt exp log pow sin cos");
    }

    void checkBuiltInVariable(const Function& user, std::size_t token, std::string_view name) {
        if (user.space != Space::host) return;
        refuse(
            findNear(token, name).value_or(token),
            fmt::format("`{}` exists only in kernels and __device__ functions, and `{}` is a host "
                        "function",
                        name, user.name));
    }

    // nvcc copies the value of a constant into device code, but not the elements of an array.
    void checkVariable(const Function& user, std::size_t token, std::string_view name,
                       Definition::Kind kind) {
        if (!user.isDeviceOnly() && !isOnBothSides(user)) return;
        if (!globalNames_.contains(name) || deviceNames_.contains(name)) return;
        const bool isConstant = kind == Definition::Kind::constant;
        if (isConstant && contains(tokens_, user.head, {"constexpr"})) return;
        if (const auto use = findNear(token, name, isConstant ? "[" : "")) {
            refuse(*use,
                   fmt::format("`{}` is in the host's memory, so {} cannot use it: pass it as "
                               "an argument, or declare it {}",
                               name, describe(user), isConstant ? "__constant__" : "__device__"));
        }
    }

    void checkCall(const Function& user, const Reference& reference, const Function& callee) {
        const auto call = findNear(reference.token, callee.name, "(");
        const bool isLambda = reference.symbol.starts_with("_ZZ");
        const bool isConstructor = mentions(reference.symbol, "C1E");
        const bool isSure = (call || reference.isCall || isConstructor) &&
                            !matchesAny(callee.name, kCudaHasToo) &&
                            (callee.name == "operator" || mentions(reference.symbol, callee.name));
        if (!isSure) return;
        const std::size_t token = call.value_or(reference.token);
        const std::string called =
            callee.name == "operator" ? "this operator" : fmt::format("`{}`", callee.name);

        if (callee.space == Space::kernel && call && !isLambda &&
            !findNear(token, callee.name, "<")) {
            refuse(token, fmt::format("`{0}` is a kernel, so it needs a grid and a block: "
                                      "`{0}<<<grid, block>>>(...)`",
                                      callee.name));
        } else if (callee.space == Space::host && user.isDeviceOnly() && isLambda) {
            refuse(token,
                   fmt::format("this lambda is host code, so {} cannot call it: use a struct "
                               "with a __device__ operator()",
                               describe(user)));
        } else if (callee.space == Space::host && user.isDeviceOnly()) {
            refuse(token, fmt::format("{} is a host function, so {} cannot call it{}", called,
                                      describe(user),
                                      callee.isDefinition() ? ": declare it __device__" : ""));
        } else if (callee.space == Space::device && isOnHost(user) && !isLambda) {
            refuse(token, fmt::format("{} is a __device__ function, so {} cannot call it: call it "
                                      "from a kernel, or declare it __host__ __device__",
                                      called, describe(user)));
        }
    }

    void checkMathsTemplate(const Function& user, std::size_t token, std::string_view name) {
        if (!user.isDeviceOnly() || renamesLibrary_) return;
        refuse(findNear(token, name).value_or(token),
               fmt::format("in device code, `{0}` takes only floats or only doubles: call `{0}f`, "
                           "or cast its arguments",
                           name));
    }

    void checkLibrary(const Function& user, std::size_t token, std::string_view name,
                      const Definition* definition) {
        if (!user.isDeviceOnly() || matchesAny(name, kDeviceLibrary)) return;
        const std::filesystem::path file = definition != nullptr ? definition->file : "";
        if (matchesAny(file.filename().string(), kDeviceHeaders)) return;

        if (const auto scope = findNear(token, "std", "::"); scope && name.empty()) {
            name = tokens_[*scope + 2];
        }
        const auto word = findNear(token, name);
        const bool isSpeltOut = word && tokens_[*word - 1] == "::" && tokens_[*word - 2] == "std";
        const bool isMinOrMax = name == "min" || name == "max";
        if ((isMinOrMax || renamesLibrary_) && !isSpeltOut) return;

        const char* advice = "use plain arrays, pointers and loops";
        if (isMinOrMax) advice = "leave out `std::`, as CUDA has its own min and max";
        if (name == "numeric_limits") advice = "use INFINITY, FLT_MAX or INT_MAX";
        if (findNear(token, "cout") || findNear(token, "cerr")) {
            name = findNear(token, "cout") ? "cout" : "cerr";
            advice = "use printf";
        }
        refuse(word.value_or(token),
               fmt::format("{} is host code, so {} cannot use it: {}",
                           name.empty() ? "the C++ library" : fmt::format("`std::{}`", name),
                           describe(user), advice));
    }

    bool callsLibrary(std::size_t index, std::string_view names) const {
        const bool isMember = tokens_.isAnyOf(index - 1, {".", "->"}) ||
                              (tokens_[index - 1] == "::" && tokens_[index - 2] != "std");
        return tokens_[index + 1] == "(" && !isMember && matchesAny(tokens_[index], names) &&
               !tokens_.isAnyOf(index - 2, {"sizeof", "decltype"}) &&
               !ownNames_.contains(tokens_[index]) && outline_.named(tokens_[index]).empty();
    }

    // The compiler works out such a call for itself where it sets a constant.
    bool callsNumericLimits(std::size_t index) const {
        return tokens_[index] == "numeric_limits" && tokens_[index - 2] == "std" &&
               tokens_[afterName(tokens_, index) + 2] == "(" &&
               contains(tokens_, {startOfDeclaration(tokens_, index), index}, {"const"});
    }

    // The simulator's own functions are inlined, so only their names show that they are called.
    void checkWords(const Function& function) {
        for (std::size_t index = function.body.begin; index < function.body.end; ++index) {
            if (tokens_[index] == "if" && tokens_[index + 1] == "constexpr") return;
            if (outline_.around(index) != &function) continue;
            if (isOnHost(function) && callsLibrary(index, kDeviceOnly)) {
                refuse(index, fmt::format("`{}` exists only on the GPU, so {} cannot call it",
                                          tokens_[index], describe(function)));
            }
            if (!function.isDeviceOnly()) continue;
            if (callsLibrary(index, kHostOnly)) {
                refuse(index, fmt::format("`{}` exists only on the host, so {} cannot call it",
                                          tokens_[index], describe(function)));
            } else if (tokens_.isAnyOf(index, {"try", "throw"}) && tokens_[index + 2] != ")") {
                refuse(index, "device code has no exceptions: store an error flag, or use assert");
            } else if (callsNumericLimits(index)) {
                checkLibrary(function, index, tokens_[index], nullptr);
            } else if (tokens_.isAnyOf(index, {"typeid", "dynamic_cast"})) {
                refuse(index, fmt::format("device code cannot use `{}`", tokens_[index]));
            }
        }
    }

    const Tokens& tokens_;
    const Outline& outline_;
    const Assembly& assembly_;

    std::set<std::string_view> ownNames_;     // those that the user may have declared
    std::set<std::string_view> globalNames_;  // those that stand outside functions
    std::set<std::string_view> deviceNames_;  // those in declarations with a memory space
    bool renamesLibrary_ = false;             // Thrust's types may be the C++ library's here
    std::map<std::size_t, Message> errors_;
};

}  // namespace

Messages checkSpaces(const Tokens& tokens, const Outline& outline, const Assembly& assembly) {
    return SpaceChecker(tokens, outline, assembly).check();
}

}  // namespace simcc
