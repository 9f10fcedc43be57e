// Models of the operations that more than one lab has, with their known mistakes.
#pragma once

#include "check/model.hpp"

namespace lab::check {

using Function = double (*)(double);

// A loop from `first` up to, but not including, `end`.
struct Loop {
    int first, end;
};

// The loop over a sum's terms, which may be off by one.
Loop loopOver(Model& m, int terms);

// For a kernel that works in tiles, and so has barriers.
void requireSharedMemory(Trial& trial);

// The sizes of a convolution, from the parameters height, width and kernelSize.
struct ConvSizes {
    explicit ConvSizes(Model& m);

    Size height, width, k, outHeight, outWidth;
};

// A filter's walk over the pixels under it.
class Window {
public:
    Window(Model& m, const ConvSizes& sizes);

    // Calls visit(y, x, i, j) for each input pixel (y, x) and the weight (i, j) that multiplies it.
    void walk(int row, int col, const std::function<void(int y, int x, int i, int j)>& visit) const;

    // The last step, from the sum of the products to the output.
    double finish(double sum) const;

private:
    int k_, taps_;
    bool rowsFlipped_, columnsFlipped_, centred_, padded_, strided_, fixed_, averaged_, activated_;
};

// 2x2 mean pooling from "input" to "output". `planes` names the parameter and `plane` the axis.
void meanPoolModel(Model& m, const char* planes, const char* plane);

// Inputs from -range to range, as the parameter "range" says.
Draw tanhInputs(const Model& m);
void tanhModel(Model& m, const Array& input, const Array& output);
Definition tanhDefinition(void (*model)(Model&), void (*reference)(Values&));

}  // namespace lab::check
