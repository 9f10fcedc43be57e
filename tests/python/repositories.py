"""Writes a class of free-form repositories, such as the original lab sheet brings in.

    python3 tests/python/repositories.py FOLDER [STUDENTS]

writes FOLDER/class and FOLDER/data, for `./lab review FOLDER/class --data FOLDER/data -o DIR`.
"""

import gzip
import io
import json
import random
import struct
import sys
import zipfile
from pathlib import Path

HEADERS = "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n"

HOST_FUNCTIONS = r"""
void MatrixInit(float* M, int n, int p) {
    for (int i = 0; i < n * p; i++) M[i] = 2.0f * rand() / RAND_MAX - 1;
}

void MatrixPrint(float* M, int n, int p) {
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < p; j++) printf("%6.2f ", M[i * p + j]);
        printf("\n");
    }
}

void MatrixMult(float* M1, float* M2, float* Mout, int n) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            float sum = 0;
            for (int k = 0; k < n; k++) sum += M1[i * n + k] * M2[k * n + j];
            Mout[i * n + j] = sum;
        }
}
"""
DECLARATIONS = """#pragma once
void MatrixInit(float* M, int n, int p);
void MatrixPrint(float* M, int n, int p);
void MatrixMult(float* M1, float* M2, float* Mout, int n);
"""
GUARD = "if (row >= n || col >= n) return;"


def product(size="int n = 8;", *, guard=GUARD, cpu=False, shown="n <= 32", given=HOST_FUNCTIONS):
    """`size` is the statements that set n."""
    return rf"""{HEADERS}{given}
__global__ void cudaMatrixMult(float* M1, float* M2, float* Mout, int n) {{
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    {guard}
    float sum = 0;
    for (int k = 0; k < n; k++) sum += M1[row * n + k] * M2[k * n + col];
    Mout[row * n + col] = sum;
}}

int main(int argc, char* argv[]) {{
    {size}
    size_t bytes = sizeof(float) * n * n;
    float *M1 = (float*)malloc(bytes), *M2 = (float*)malloc(bytes), *Mout = (float*)malloc(bytes);
    MatrixInit(M1, n, n);
    MatrixInit(M2, n, n);
    printf("n = %d\n", n);
    {"MatrixMult(M1, M2, Mout, n);" if cpu else ""}

    float *d_M1, *d_M2, *d_Mout;
    cudaMalloc(&d_M1, bytes);
    cudaMalloc(&d_M2, bytes);
    cudaMalloc(&d_Mout, bytes);
    cudaMemcpy(d_M1, M1, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_M2, M2, bytes, cudaMemcpyHostToDevice);
    cudaMatrixMult<<<dim3((n + 15) / 16, (n + 15) / 16), dim3(16, 16)>>>(d_M1, d_M2, d_Mout, n);
    cudaMemcpy(Mout, d_Mout, bytes, cudaMemcpyDeviceToHost);
    if ({shown}) {{
        printf("M1:\n");
        MatrixPrint(M1, n, n);
        printf("\nProduct on the GPU:\n");
        MatrixPrint(Mout, n, n);
    }}
    printf("Done\n");
    cudaFree(d_M1);
    cudaFree(d_M2);
    cudaFree(d_Mout);
}}
"""


def digit(images="train-images.idx3-ubyte", weights="weights/conv1.txt", count=1):
    """Draws digits in the terminal's colours, and convolves each."""
    return rf"""{HEADERS}#include <fstream>
#include <iostream>
#include <vector>

__global__ void cudaConv2D(float* image, float* filters, float* out) {{
    int f = blockIdx.x, row = threadIdx.y, col = threadIdx.x;
    float sum = 0;
    for (int i = 0; i < 5; i++)
        for (int j = 0; j < 5; j++)
            sum += image[(row + i) * 28 + col + j] * filters[f * 25 + i * 5 + j];
    out[(f * 24 + row) * 24 + col] = tanhf(sum);
}}

int main() {{
    FILE* file = fopen("{images}", "rb");
    std::ifstream text("{weights}");
    if (file == NULL || !text) {{
        printf("Can't open file\n");
        exit(1);
    }}
    float *image, *filters, *out;
    cudaMallocManaged(&image, 28 * 28 * sizeof(float));
    cudaMallocManaged(&filters, 150 * sizeof(float));
    cudaMallocManaged(&out, 6 * 24 * 24 * sizeof(float));
    for (int i = 0; i < 150; i++) text >> filters[i];
    fseek(file, 16, SEEK_SET);
    for (int number = 0; number < {count}; number++) {{
        std::vector<unsigned char> pixels(28 * 28);
        fread(pixels.data(), 1, 28 * 28, file);
        for (int i = 0; i < 28 * 28; i++) {{
            image[i] = pixels[i] / 255.0f;
            printf("\033[48;2;%d;%d;%dm  \033[0m", pixels[i], pixels[i], pixels[i]);
            if (i % 28 == 27) printf("\n");
        }}
        cudaConv2D<<<6, dim3(24, 24)>>>(image, filters, out);
        cudaDeviceSynchronize();
    }}
    for (int f = 0; f < 6; f++) {{
        std::cout << "Feature map " << f << std::endl;
        for (int i = 0; i < 24 * 24; i++)
            printf("%.3f%c", out[f * 576 + i], i % 24 == 23 ? '\n' : '\t');
    }}
}}
"""


HELLO = rf"""{HEADERS}
__global__ void cuda_hello() {{ printf("Hello World!\n"); }}

int main() {{
    cuda_hello<<<1, 1>>>();
    return 0;
}}
"""
ENDLESS_KERNEL = product(guard=f"{GUARD} while (M1[0] < 2) {{}}")
ENDLESS_OUTPUT = product(r'int n = 8; for (int i = 0; i < n;) printf("row %d\n", i);')
USAGE = (
    r"""if (argc != 3) { printf("Usage: %s n p\n", argv[0]); return 1; } int n = atoi(argv[1]);"""
)
ASKS = r"""int n; printf("Size? "); scanf("%d", &n);"""
FILTERS = "".join(f"{(i * 7 % 11 - 5) / 10}\n" for i in range(150))


def idx_images(count):
    """Each image is a ring."""
    radii = (((i // 28 - 14) ** 2 + 2 * (i % 28 - 14) ** 2) ** 0.5 for i in range(28 * 28))
    ring = bytes(int(max(0, 255 - 90 * abs(radius - 9))) for radius in radii)
    return struct.pack(">4I", 2051, count, 28, 28) + ring * count


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": [cell]} for cell in cells]})


def in_several_files():
    shared = '#include "matrix.h"\n'
    return {
        "include/matrix.h": DECLARATIONS,
        "matrix.cpp": f"{HEADERS}{shared}{HOST_FUNCTIONS}",
        "old/matrix.cpp": f"{HEADERS}{shared}{HOST_FUNCTIONS}",
        "small.cu": product(given=shared),
        "large.cu": product("int n = 200;", given=shared, cpu=True),
    }


# Each student takes the next few of these. Each gives files, of which the .cu ones get a comment.
PARTS = (
    lambda: {"matrices.cu": product(cpu=True)},
    lambda: {"temps.cu": product("int n = 1000;", cpu=True)},
    lambda: {"print MNIST.cu": digit(), "weights/conv1.txt": FILTERS},
    lambda: {"main.cu": product("int n = atoi(argv[1]);")},
    lambda: {"no guard.cu": product("int n = 20;", guard="")},
    in_several_files,
    lambda: {"broken.cu": product("int n = 8")},
    lambda: {"huge.cu": product("int n = 10000;", cpu=True)},
    lambda: {
        "lenet.cu": digit("/home/student/tp/train-images-idx3-ubyte", r"C:\\tp\\Conv1.txt", 200),
        "export/conv1.txt": FILTERS,
    },
    lambda: {"usage.cu": product(USAGE)},
    lambda: {"endless.cu": ENDLESS_KERNEL},
    lambda: {"main.cu": product(given='#include "tools.cu"'), "tools.cu": HOST_FUNCTIONS},
    lambda: {"asks.cu": product(ASKS)},
    lambda: {"prints all.cu": product("int n = 1000;", shown="true")},
    lambda: {"lost.cu": digit(weights="never_committed.txt")},
    lambda: {"colab.ipynb": notebook("!nvidia-smi", f"%%writefile tp.cu\n{product()}")},
    lambda: {"unlinked.cu": product(given=DECLARATIONS.replace("int p", "long p"))},
    lambda: {"flood.cu": ENDLESS_OUTPUT},
    lambda: {"conv.cu": product("int n = 32;")},
)
FOLDERS = ("Partie 1 - Prise en main", "Partie 2/Première couche", "TP3 (réseau)", "src/part_4")


def repository(number, chance):
    contents = {
        "README.md": f"# Lab of pair {number}\n\nThe product takes $O(n^3)$ operations.\n",
        "hello.cu": HELLO,  # the same in every repository
        "a.out": b"\x7fELF" + chance.randbytes(800_000),
    }
    for place, folder in enumerate(FOLDERS):
        for name, text in PARTS[(number * len(FOLDERS) + place) % len(PARTS)]().items():
            comment = f"// Réalisé par le binôme {number}\n" if name.endswith(".cu") else ""
            saved = (comment + text).replace("\n", "\r\n" if number % 3 == 0 else "\n")
            contents[f"{folder}/{name}"] = saved.encode("latin-1" if number % 2 else "utf-8")
    if number % 4 == 0:
        contents["data/train-images.idx3-ubyte"] = idx_images(60_000)
    return contents


def write(folder, size=25):
    chance = random.Random(1)
    (folder / "data").mkdir(parents=True)
    packed = gzip.compress(idx_images(60_000), compresslevel=1)
    (folder / "data" / "train-images-idx3-ubyte.gz").write_bytes(packed)
    for number in range(size):
        contents = repository(number, chance)
        if number % 5 == 4:
            buffer = io.BytesIO()
            with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
                for name, content in contents.items():
                    archive.writestr(f"tp-main/{name}", content)
            contents = {"tp.zip": buffer.getvalue()}
        for name, content in contents.items():
            path = folder / "class" / f"Pair {number:02}" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)


if __name__ == "__main__":
    write(Path(sys.argv[1]), *map(int, sys.argv[2:]))
