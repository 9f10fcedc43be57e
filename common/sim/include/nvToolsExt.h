// NVTX, where older programs look for it.
#pragma once

#include "nvtx3/nvToolsExt.h"

#warning "CUDA 13 removed this: use <nvtx3/nvToolsExt.h>"
