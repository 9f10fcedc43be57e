#include "core/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <utility>

namespace lab {
namespace {

constexpr int kWidth = 20;
constexpr double kSecondsBetweenFrames = 0.1;
constexpr const char* kWipeLine = "\r\033[K";

}  // namespace

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)), visible_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
    if (visible_) std::fputs(kWipeLine, stderr);
}

void ProgressBar::update(double done, std::string_view details) {
    if (!visible_ || done <= 0 || sinceDrawn_.seconds() < kSecondsBetweenFrames) return;
    sinceDrawn_ = Stopwatch();
    const std::string filled(static_cast<std::size_t>(done * kWidth), '#');
    const auto left = static_cast<int>(std::ceil(sinceStart_.seconds() * (1 - done) / done));
    fmt::print(stderr, "{}{} [{:.<{}}] {}  {}:{:02} left", kWipeLine, label_, filled, kWidth,
               details, left / 60, left % 60);
}

}  // namespace lab
