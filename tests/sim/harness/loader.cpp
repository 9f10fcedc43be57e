// usage: loader OBJECT.so ARGUMENT...     Runs the main() of a checked shared object, in a child.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <sim/inspect.hpp>

int runObject(int argc, char** argv) {
    void* object = dlopen(argv[0], RTLD_NOW);
    if (object == nullptr) {
        puts(dlerror());
        return 2;
    }
    float* unfreed = nullptr;  // a harness's own buffer is no leak
    cudaMalloc(&unfreed, sizeof(float));
    sim::nameBuffer(unfreed, "unfreed");
    return reinterpret_cast<int (*)(int, char**)>(dlsym(object, "main"))(argc, argv);
}

int main(int argc, char** argv) {
    if (fork() == 0) return runObject(argc - 1, argv + 1);
    int status = 0;
    wait(&status);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 2;
}
