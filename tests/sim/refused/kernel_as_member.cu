struct Matrix {
    __global__ void clear() {}  // error: member of a class
};
