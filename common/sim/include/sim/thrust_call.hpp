// Lives while Thrust works for the device. That work is host code here, and is not checked.
#pragma once

namespace cuda_sim {

class ThrustCall {
public:
    ThrustCall();
    ~ThrustCall();
    ThrustCall(const ThrustCall&) = delete;
    ThrustCall& operator=(const ThrustCall&) = delete;

private:
    bool isOutermost_;
};

}  // namespace cuda_sim
