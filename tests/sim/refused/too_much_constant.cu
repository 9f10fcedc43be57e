__constant__ float weights[10000];
__constant__ float biases[10000];  // error: 64 KB
