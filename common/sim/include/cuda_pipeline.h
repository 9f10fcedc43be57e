// The usual way to include the pipeline's primitives.
#pragma once

#include "cuda_pipeline_primitives.h"
