#include <stdio.h>
#include <thrust/copy.h>
#include <thrust/device_free.h>
#include <thrust/device_malloc.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

struct Scramble {
    __host__ __device__ int operator()(int value) const { return value * 37 % 101; }
};

struct LookUp {
    const int* table;
    __device__ int operator()(int index) const { return table[99 - index]; }
};

__global__ void addIndex(int* data) { data[threadIdx.x] += threadIdx.x; }

int main() {
    thrust::device_vector<int> numbers(100);
    thrust::sequence(numbers.begin(), numbers.end());
    thrust::transform(numbers.begin(), numbers.end(), numbers.begin(), Scramble());
    addIndex<<<1, 100>>>(thrust::raw_pointer_cast(numbers.data()));
    thrust::sort(numbers.begin(), numbers.end());
    numbers[1] = -5;
    const thrust::host_vector<int> sorted = numbers;
    printf("%d %d %d\n", sorted[1], sorted[50], static_cast<int>(numbers.back()));

    int* raw;
    cudaMalloc(&raw, 100 * sizeof(int));
    const thrust::device_ptr<int> wrapped(raw);
    const thrust::counting_iterator<int> zero(0);
    thrust::transform(zero, zero + 100, wrapped, LookUp{thrust::raw_pointer_cast(&numbers[0])});
    thrust::inclusive_scan(thrust::device, raw, raw + 100, raw);
    addIndex<<<1, 100>>>(raw);
    int sums[100];
    thrust::copy(wrapped, wrapped + 100, sums);
    printf("%d %d %d\n", sums[0], sums[99], thrust::reduce(wrapped, wrapped + 100));
    cudaFree(raw);

    const thrust::device_ptr<int> sevens = thrust::device_malloc<int>(4);
    thrust::fill(sevens, sevens + 4, 7);
    addIndex<<<1, 4>>>(sevens.get());
    printf("%d\n", thrust::reduce(sevens, sevens + 4));
    thrust::device_free(sevens);
}
