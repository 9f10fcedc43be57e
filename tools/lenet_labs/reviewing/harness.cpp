// Linked into each program that is reviewed. It stands between the program and the C library, to
// find the files that it opens wherever they are, and it cuts short a calculation that would keep
// the program from its kernels. It uses no C++ library, whose templates the program shares.
//
//   REVIEW_FILES         names a list with two lines for each file: its path, and where it is kept
//   REVIEW_EVENTS        names a file for what was done, one event a line
//   REVIEW_LOOP_SECONDS  the processor time for one nest of loops on the host
#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include <sim/host_loops.hpp>

namespace {

constexpr int kMostEvents = 10000;
constexpr double kShareAfterACut =
    0.1;  // of the time, for later loops: the results are lost anyway

FILE* realFopen(const char* path, const char* mode) {
    return reinterpret_cast<decltype(&realFopen)>(dlsym(RTLD_NEXT, "fopen"))(path, mode);
}

const char* setting(const char* name) {
    const char* value = getenv(name);
    return value != nullptr ? value : "";
}

void record(const char* event, int number, const char* path) {
    static int recorded = 0;
    if (++recorded > kMostEvents) return;
    if (FILE* events = realFopen(setting("REVIEW_EVENTS"), "a")) {
        fprintf(events, "%s\t%d\t%s\n", event, number, path);
        fclose(events);
    }
}

// ---- Files

// Windows ignores case, and MNIST's files are spelt both images.idx3 and images-idx3.
int folded(unsigned char letter) {
    return letter == '\\' ? '/' : letter == '.' ? '-' : tolower(letter);
}

// How many names two paths share at their ends. `listed` starts with a slash.
int namesInCommon(const char* asked, const char* listed) {
    size_t a = strlen(asked);
    size_t b = strlen(listed);
    int names = 0;
    while (a > 0 && b > 0 && folded(asked[a - 1]) == folded(listed[b - 1])) {
        --a;
        if (listed[--b] == '/') ++names;
    }
    return names + (a == 0 && b > 0 && listed[b - 1] == '/' ? 1 : 0);
}

const char* lastName(const char* path) {
    const char* name = path + strlen(path);
    while (name > path && folded(name[-1]) != '/') --name;
    return name;
}

bool readLine(FILE* file, char (&line)[PATH_MAX]) {
    if (fgets(line, PATH_MAX, file) == nullptr) return false;
    line[strcspn(line, "\n")] = '\0';
    return true;
}

// Returns the number of the listed file whose path ends most like `asked`, or -1.
int findListed(const char* asked, char (&found)[PATH_MAX]) {
    FILE* list = realFopen(setting("REVIEW_FILES"), "r");
    if (list == nullptr) return -1;
    int best = -1;
    int mostNames = 0;
    char path[PATH_MAX];
    char kept[PATH_MAX];
    for (int number = 0; readLine(list, path) && readLine(list, kept); ++number) {
        if (const int names = namesInCommon(asked, path); names > mostNames) {
            mostNames = names;
            best = number;
            memcpy(found, kept, PATH_MAX);
        }
    }
    fclose(list);
    return best;
}

const char* placeToRead(const char* asked, char (&found)[PATH_MAX]) {
    if (access(asked, F_OK) == 0) return asked;
    struct stat status {};
    const bool wasWritten = lstat(lastName(asked), &status) == 0 && S_ISREG(status.st_mode);
    if (wasWritten) return lastName(asked);
    const int number = findListed(asked, found);
    record(number < 0 ? "missing" : "found", number, asked);
    return number < 0 ? asked : found;
}

// The student's files are links to copies that other programs read too.
void makeOwnCopy(const char* path) {
    const int from = openat(AT_FDCWD, path, O_RDONLY);
    unlink(path);
    const int to = openat(AT_FDCWD, path, O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
    while (sendfile(to, from, nullptr, INT_MAX) > 0) {
    }
    close(from);
    close(to);
}

// A folder of the student's own computer is not here, and git keeps no empty folder.
const char* placeToWrite(const char* asked) {
    char folder[PATH_MAX];
    snprintf(folder, PATH_MAX, "%.*s.", static_cast<int>(lastName(asked) - asked), asked);
    const char* path = access(folder, W_OK) == 0 ? asked : lastName(asked);
    struct stat status {};
    if (lstat(path, &status) == 0 && S_ISLNK(status.st_mode)) makeOwnCopy(path);
    return path;
}

// The simulator opens some of these for itself.
bool isTheSystems(const char* path) {
    const char* const folders[] = {"/dev/", "/proc/", "/sys/", "/usr/lib/", "/lib/"};
    for (const char* folder : folders) {
        if (strncmp(path, folder, strlen(folder)) == 0) return true;
    }
    return false;
}

const char* placeOf(const char* asked, bool writes, bool creates, char (&found)[PATH_MAX]) {
    if (asked == nullptr || isTheSystems(asked)) return asked;
    const bool mustBeFound = !writes || (!creates && access(asked, F_OK) != 0);
    return mustBeFound ? placeToRead(asked, found) : placeToWrite(asked);
}

// ---- Loops

double secondsOn(clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

struct LoopNest {
    double lastTick = 0;
    double start = -1;  // in processor time, from its first tick
    bool isCut = false;
};

thread_local LoopNest nest;
bool wasAnyCut = false;

// The coarse clock costs far less to read than the processor's time.
bool hasTimeLeft() {
    const double tick = secondsOn(CLOCK_MONOTONIC_COARSE);
    if (nest.isCut || tick == nest.lastTick) return !nest.isCut;
    nest.lastTick = tick;
    const double now = secondsOn(CLOCK_THREAD_CPUTIME_ID);
    if (nest.start < 0) nest.start = now;
    const double allowed = atof(setting("REVIEW_LOOP_SECONDS")) * (wasAnyCut ? kShareAfterACut : 1);
    nest.isCut = now - nest.start > allowed;
    return !nest.isCut;
}

// What it prints then comes in order with its error messages, and outlives a sudden end.
[[gnu::constructor]] void printLineByLine() { setvbuf(stdout, nullptr, _IOLBF, 1 << 16); }

}  // namespace

extern "C" {

bool cudaSimInnerLoopGoesOn(bool condition) { return condition && hasTimeLeft(); }

bool cudaSimOuterLoopGoesOn(bool condition, const char* file, int line) {
    if (condition && hasTimeLeft()) return true;
    if (nest.isCut) {
        wasAnyCut = true;
        record("cut", line, file);
    }
    nest = {nest.lastTick};
    return false;
}

FILE* fopen(const char* path, const char* mode) {
    char found[PATH_MAX];
    return realFopen(placeOf(path, strpbrk(mode, "wa+") != nullptr, mode[0] != 'r', found), mode);
}

FILE* fopen64(const char* path, const char* mode) {
    return fopen(path, mode);
}  // for C++'s streams

int open(const char* path, int flags, ...) {
    va_list more;
    va_start(more, flags);
    const bool creates = (flags & O_CREAT) != 0;
    const mode_t permissions = creates ? va_arg(more, mode_t) : 0;
    va_end(more);
    char found[PATH_MAX];
    const bool writes = (flags & O_ACCMODE) != O_RDONLY;
    return openat(AT_FDCWD, placeOf(path, writes, creates, found), flags, permissions);
}

// Nobody is watching, so a pause would only delay the review.
unsigned sleep(unsigned /*seconds*/) { return 0; }
int usleep(useconds_t /*microseconds*/) { return 0; }
int nanosleep(const timespec* /*duration*/, timespec* /*left*/) { return 0; }

}  // extern "C"
