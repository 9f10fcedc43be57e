#include <helper_cuda.h>  // error: NVIDIA's samples have it
