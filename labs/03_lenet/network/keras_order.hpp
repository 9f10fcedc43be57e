// We store a layer's weights as (out, in, row, column), and Keras as (row, column, in, out).
#pragma once

namespace lab::lenet {

// A dense layer's weights are filters of 1x1. After a flatten, they are as large as its maps.
struct WeightShape {
    int out, in, height = 1, width = 1;

    int count() const { return out * in * height * width; }

    int kerasIndex(int ourIndex) const {
        const int area = height * width;
        const int filter = ourIndex / area / in, channel = ourIndex / area % in;
        return (ourIndex % area * in + channel) * out + filter;
    }
};

template <typename T>
void fromKeras(const T* keras, T* ours, WeightShape shape) {
    for (int i = 0; i < shape.count(); ++i) ours[i] = keras[shape.kerasIndex(i)];
}

template <typename T>
void toKeras(const T* ours, T* keras, WeightShape shape) {
    for (int i = 0; i < shape.count(); ++i) keras[shape.kerasIndex(i)] = ours[i];
}

}  // namespace lab::lenet
