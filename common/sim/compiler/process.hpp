// Running the host's compiler, with a folder for the files in between.
#pragma once

#include <string>
#include <vector>

namespace simcc {

using Words = std::vector<std::string>;

Words wordsOf(const std::string& text);

inline Words& operator+=(Words& left, const Words& right) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
}

inline Words operator+(Words left, const Words& right) { return left += right; }

class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    std::string operator/(const std::string& name) const { return path_ + "/" + name; }

private:
    std::string path_;
};

std::string readFile(const std::string& path);
void writeFile(const std::string& path, const std::string& text);

struct Outcome {
    bool succeeded;
    std::string messages;  // all that it printed
};

Outcome execute(Words command, const ScratchFolder& scratch);

}  // namespace simcc
