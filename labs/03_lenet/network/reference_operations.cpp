#include "network/reference_operations.hpp"

template class lab::lenet::ReferenceOperations<float>;
template class lab::lenet::ReferenceOperations<double>;
