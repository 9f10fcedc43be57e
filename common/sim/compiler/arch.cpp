#include "arch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <tuple>

#include "outline.hpp"
#include "process.hpp"
#include "text.hpp"

namespace simcc {
namespace {

// A function's definition, or what lies between two of `;`, `{` and `}` elsewhere.
struct Piece {
    const Tokens* tokens;
    Range range;
    const Function* function;
    std::tuple<std::string_view, int, int> place;  // its last line, and which piece of it

    bool isUsers() const { return tokens->at(range.end - 1).inUsersFile; }
};

std::vector<Piece> piecesOf(const Tokens& tokens, const Outline& outline) {
    std::vector<Piece> pieces;
    std::map<std::pair<std::string_view, int>, int> counts;
    for (std::size_t begin = 0, end = 0; begin < tokens.size(); begin = end) {
        const Function* function = outline.around(begin);
        end = function != nullptr ? function->body.end : begin + 1;
        while (function == nullptr && end < tokens.size() && outline.around(end) == nullptr &&
               !tokens.isAnyOf(end - 1, {";", "{", "}"})) {
            ++end;
        }
        const Token& last = tokens.at(end - 1);
        const int count = ++counts[{last.file, last.line}];
        pieces.push_back({&tokens, {begin, end}, function, {last.file, last.line, count}});
    }
    return pieces;
}

// Includes no longer nest once the readings are mixed, so each line's own place is given instead.
class MergedText {
public:
    void add(const Tokens& tokens, Range range) {
        for (std::size_t index = range.begin; index < range.end; ++index) {
            const Token& token = tokens.at(index);
            const char* gap = index == 0 ? tokens.source().data() : tokens[index - 1].end();
            const std::string_view before(gap, token.text.data());
            if (!mentions(before, "\n") && token.file == file_ && token.line == line_) {
                text_ += before;
            } else {
                startLine(token, before);
            }
            text_ += token.text;
        }
    }

    void add(std::string_view code) { text_ += code; }
    std::string finish() const { return text_ + '\n'; }

private:
    void startLine(const Token& token, std::string_view before) {
        for (const std::string_view line : linesOf(before)) {
            if (line.starts_with("#pragma")) text_ += fmt::format("\n{}", line);
        }
        file_ = token.file;
        line_ = token.line;
        // Tokens knows a system header by its being entered once.
        if (!token.inUsersFile && entered_.insert(file_).second) {
            text_ += fmt::format("\n# 1 \"{}\" 1 3\n# 1 \"\" 2", file_);
        }
        text_ += fmt::format("\n# {} \"{}\"{}\n{:{}}", line_, file_,
                             token.inSystemHeader ? " 3" : "", "", token.column - 1);
    }

    std::string text_ = "# 1 \"<merged>\"";
    std::string_view file_;
    int line_ = 0;
    std::set<std::string_view> entered_;
};

void addShared(MergedText& merged, const Piece& host, const Piece& device) {
    const bool areFunctions = host.function != nullptr && device.function != nullptr;
    if (!host.isUsers() || (areFunctions && device.function->space == Space::host)) {
        return merged.add(*host.tokens, host.range);
    }
    if (!areFunctions || device.function->isDeviceOnly() ||
        host.tokens->spell(host.function->body) == device.tokens->spell(device.function->body)) {
        return merged.add(*device.tokens, device.range);
    }
    merged.add(*device.tokens, {device.range.begin, device.function->body.begin});
    merged.add(" { if (::cuda_sim::inKernel()) ");
    merged.add(*device.tokens, device.function->body);
    merged.add(" else ");
    merged.add(*host.tokens, host.function->body);
    merged.add(" }");
}

// The two branches of an #if outside functions. Where both declare something, the device's counts.
void addBranches(MergedText& merged, std::span<const Piece> host, std::span<const Piece> device) {
    const auto namesake = [](const Piece& piece, std::span<const Piece> others) -> const Piece* {
        const auto found = std::ranges::find_if(others, [&](const Piece& other) {
            return piece.function != nullptr && other.function != nullptr &&
                   piece.function->name == other.function->name;
        });
        return found == others.end() ? nullptr : &*found;
    };
    const bool deviceDeclares = std::ranges::any_of(
        device, [](const Piece& piece) { return piece.isUsers() && piece.function == nullptr; });

    for (const Piece& piece : host) {
        if (!piece.isUsers()) merged.add(*piece.tokens, piece.range);
    }
    for (const Piece& piece : device) {
        if (const Piece* other = namesake(piece, host)) {
            addShared(merged, *other, piece);
        } else if (piece.isUsers() || std::ranges::all_of(host, &Piece::isUsers)) {
            merged.add(*piece.tokens, piece.range);
        }
    }
    for (const Piece& piece : host) {
        const bool isKept = piece.function == nullptr ? !deviceDeclares
                                                      : piece.function->space != Space::device &&
                                                            namesake(piece, device) == nullptr;
        if (piece.isUsers() && isKept) merged.add(*piece.tokens, piece.range);
    }
}

}  // namespace

bool mentionsArch(const Tokens& tokens) {
    return std::ranges::any_of(tokens.usersFiles(), [](std::string_view file) {
        return mentions(readFile(unescaped(file)), "__CUDA_ARCH__");
    });
}

std::string mergeReadings(const Tokens& host, const Tokens& device) {
    const Outline hostOutline(host);
    const Outline deviceOutline(device);
    const std::vector<Piece> hostPieces = piecesOf(host, hostOutline);
    const std::vector<Piece> devicePieces = piecesOf(device, deviceOutline);
    std::map<decltype(Piece::place), std::vector<Piece>::const_iterator> onDevice;
    for (auto piece = devicePieces.begin(); piece != devicePieces.end(); ++piece) {
        onDevice.emplace(piece->place, piece);
    }

    MergedText merged;
    auto nextOnHost = hostPieces.begin();
    auto nextOnDevice = devicePieces.begin();
    for (auto piece = hostPieces.begin(); piece != hostPieces.end(); ++piece) {
        const auto twin = onDevice.find(piece->place);
        if (twin == onDevice.end() || twin->second < nextOnDevice) continue;
        addBranches(merged, {nextOnHost, piece}, {nextOnDevice, twin->second});
        addShared(merged, *piece, *twin->second);
        nextOnHost = piece + 1;
        nextOnDevice = twin->second + 1;
    }
    addBranches(merged, {nextOnHost, hostPieces.end()}, {nextOnDevice, devicePieces.end()});
    return merged.finish();
}

}  // namespace simcc
