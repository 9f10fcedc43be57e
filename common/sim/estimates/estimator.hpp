// Gives each launch and copy its time on the card, and runs as much of a launch as is wanted.
#pragma once

#include <map>
#include <set>
#include <sim/estimates.hpp>

#include "estimates/card.hpp"
#include "runtime/grid.hpp"

namespace sim {

// The launches of one kernel from one line.
struct LaunchSite {
    Estimate longest;
    std::vector<std::uint64_t> numbers;  // of the first launches that are as long
    std::uint64_t launches = 0;
    double totalMs = 0;
};

class Estimator final : public WorkTimer {
public:
    void run(Grid& grid) override;
    void copy(const Buffer* to, const Buffer* from, std::size_t bytes) override;
    void fill(std::size_t bytes) override;
    void refuseLaunch(const std::string& file, int line, const std::string& why) override;
    void callLibrary(const char* name) override { libraryCalls.insert(name); }

    const MeasuredCard card;
    Effort effort = Effort::asAffordable;
    std::vector<Estimate> log;
    std::vector<LaunchSite> sites;
    std::set<std::string> libraryCalls;                          // which take no time here
    std::map<std::pair<std::string, int>, std::string> refused;  // by file and line
    double copyMs = 0;
    bool isAllComputed = true;

private:
    struct Known {
        Estimate estimate;
        double work = 0;
        bool followsData = false;
        std::vector<const Buffer*> read, written;
    };

    // Of one kernel in one shape. A launch like an earlier one is not measured again.
    struct Memory {
        std::map<std::vector<std::byte>, Known> byArguments;
        Known latest;
        std::uint64_t copiesBefore = 0;
        int measured = 0;
    };

    Known measure(Grid& grid, bool isRoutine, bool& isIntact);
    void followMissingData(const Known& known, Estimate& estimate);
    double affordableWork(bool isRoutine) const;
    void record(const Estimate& estimate, const void* kernel);

    std::map<std::tuple<const void*, int, std::string>, Memory> memories_;
    std::map<std::tuple<const void*, std::string, int>, std::size_t> siteNumbers_;
    std::map<std::pair<const void*, int>, int> measurements_;  // by kernel and line
    std::set<const Buffer*> uncomputed_;
    std::uint64_t copiesToDevice_ = 0;
    double workOnRepeats_ = 0;
};

// Writes what the estimator has gathered, as JSON.
void writeEstimates(const std::string& path, const Estimator& estimator);

}  // namespace sim
