// The limits of containers and schedulers, read from trees of files that stand in for /proc and /sys.
#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

#include "backend/host/cores.hpp"

namespace ostro::host {
namespace {

class ControlGroupTree : public ::testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(root_); }

  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name) << text << '\n';
  }

  [[nodiscard]] ControlGroups groups() const { return ControlGroups(root_); }
  [[nodiscard]] double quota() const { return groups().cpu_quota().value_or(CpuQuota{}).cores; }

 private:
  std::filesystem::path root_ = ::testing::TempDir() + "ostro_groups_" + std::to_string(getpid());
};

TEST_F(ControlGroupTree, OfVersion2GivesTheTightestLimitsOnTheWayUp) {
  write("proc/self/cgroup", "0::/job/step");
  write("proc/self/mountinfo",
        "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
        "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate");
  write("sys/fs/cgroup/job/step/cpu.max", "max 100000");
  write("sys/fs/cgroup/job/step/memory.max", "max");
  EXPECT_FALSE(groups().cpu_quota());
  EXPECT_FALSE(groups().free_bytes());

  write("sys/fs/cgroup/job/cpu.max", "250000 100000");
  write("sys/fs/cgroup/job/memory.max", "8000");
  write("sys/fs/cgroup/job/memory.current", "5000");
  write("sys/fs/cgroup/job/memory.stat", "anon 1000\ninactive_file 3000\nactive_file 1000");
  EXPECT_EQ(quota(), 2.5);
  EXPECT_EQ(groups().free_bytes(), 7000);

  write("sys/fs/cgroup/job/step/cpu.max", "25000 50000");
  write("sys/fs/cgroup/job/step/memory.high", "6000");
  EXPECT_EQ(quota(), 0.5);
  EXPECT_EQ(groups().free_bytes(), 6000);
}

TEST_F(ControlGroupTree, OfVersion1IsReadBesideAnEmptyOneOfVersion2) {
  write("proc/self/cgroup", "5:cpuset:/other\n4:memory:/slurm/job_7/step_0\n3:cpu,cpuacct:/slurm\n0::/");
  write("proc/self/mountinfo",
        "31 30 0:27 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n"
        "32 30 0:28 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n"
        "33 30 0:29 / /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"
        "34 30 0:30 / /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory");
  write("sys/fs/cgroup/cpu,cpuacct/slurm/cpu.cfs_quota_us", "-1");
  write("sys/fs/cgroup/cpu,cpuacct/slurm/cpu.cfs_period_us", "100000");
  write("sys/fs/cgroup/memory/slurm/job_7/step_0/memory.limit_in_bytes", "9223372036854771712");
  EXPECT_FALSE(groups().cpu_quota());
  EXPECT_FALSE(groups().free_bytes());

  write("sys/fs/cgroup/cpu,cpuacct/slurm/cpu.cfs_quota_us", "400000");
  write("sys/fs/cgroup/memory/slurm/job_7/memory.limit_in_bytes", "9000");
  write("sys/fs/cgroup/memory/slurm/job_7/memory.usage_in_bytes", "4000");
  write("sys/fs/cgroup/memory/slurm/job_7/memory.stat", "inactive_file 0\ntotal_inactive_file 1500");
  EXPECT_EQ(quota(), 4);
  EXPECT_EQ(groups().free_bytes(), 6500);
}

TEST_F(ControlGroupTree, MayHaveOnlyAContainersBranchMounted) {
  write("proc/self/cgroup", "4:memory:/docker/abc\n3:cpu:/docker/abc");
  write("proc/self/mountinfo",
        "33 30 0:29 /docker/abc /sys/fs/cgroup/cpu ro master:9 - cgroup cgroup rw,cpu\n"
        "34 30 0:30 /docker/abc /sys/fs/cgroup/memory ro master:10 - cgroup cgroup rw,memory");
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "150000");
  write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000");
  write("sys/fs/cgroup/memory/memory.stat", "hierarchical_memory_limit 3000");
  EXPECT_EQ(quota(), 1.5);
  EXPECT_EQ(own_core_claim(groups()).quota, 1.5);
  EXPECT_EQ(groups().free_bytes(), 3000);
}

TEST_F(ControlGroupTree, ThatIsMissingSetsNoLimits) {
  EXPECT_FALSE(groups().cpu_quota());
  EXPECT_FALSE(groups().free_bytes());
}

cpu_set_t core_range(int begin, int end) {
  cpu_set_t cores{};
  for (int core = begin; core < end; ++core) CPU_SET(core, &cores);
  return cores;
}

TEST(Threads, AreTheCoresOrTheQuotaDividedAmongThoseWhoShareThem) {
  const auto threads_of_first = [](const std::vector<CoreClaim>& all) {
    return threads_for_claim(all[0], all);
  };
  const cpu_set_t all = core_range(0, 64), low = core_range(0, 32), high = core_range(32, 64);
  EXPECT_EQ(threads_of_first({{all}}), 64);
  EXPECT_EQ(threads_of_first({{all}, {all}, {all}, {all}}), 16);
  EXPECT_EQ(threads_of_first({{low}, {high}, {low}}), 16);
  EXPECT_EQ(threads_of_first({{all, 3.5}}), 4);
  EXPECT_EQ(threads_of_first({{all, 0.2}}), 1);
  EXPECT_EQ(threads_of_first({{all, 100}}), 64);
  EXPECT_EQ(threads_of_first({{low, 8, 1}, {high, 8, 1}}), 4);
  EXPECT_EQ(threads_of_first({{low, 8, 1}, {high, 8, 2}}), 8);
}

TEST(Cores, AreDividedWithoutGapsOrOverlaps) {
  const cpu_set_t all = core_range(0, 16);
  cpu_set_t covered{};
  int count = 0;
  for (int part = 0; part < 3; ++part) {
    const cpu_set_t cores = part_of_cores(all, part, 3);
    EXPECT_GE(CPU_COUNT(&cores), 5);
    count += CPU_COUNT(&cores);
    CPU_OR(&covered, &covered, &cores);
  }
  EXPECT_EQ(count, 16);
  EXPECT_TRUE(CPU_EQUAL(&covered, &all));
  const cpu_set_t one = part_of_cores(all, 0, 20);
  EXPECT_EQ(CPU_COUNT(&one), 1);
}

}  // namespace
}  // namespace ostro::host
