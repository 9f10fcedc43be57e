void launchFill(float*);
__global__ void launchFill(float* out) {}  // error: declared as a host function
