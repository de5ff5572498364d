// Ranks over MPI. This is the only file that calls it. A call that fails ends all ranks, as MPI does by
// default.
#include "backend/mpi/world.hpp"

#include <mpi.h>
#include <unistd.h>
#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "backend/mpi/launcher.hpp"
#include "backend/mpi/placement.hpp"

namespace ostro {
namespace {

/// MPI counts in int, so what is larger goes in pieces.
constexpr std::size_t piece_bytes = std::size_t{1} << 30;
/// How long a rank that has failed waits to see whether all have.
constexpr std::chrono::seconds patience(3);

/// Under a plain srun, Open MPI 4 aborts as it starts. Other libraries may ask Slurm for their ranks.
#if defined(OPEN_MPI)
constexpr bool starts_under_plain_srun = false;
#else
constexpr bool starts_under_plain_srun = true;
#endif

class MpiRanks final : public Ranks {
 public:
  MpiRanks() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &count_);
    MPI_Comm_dup(MPI_COMM_WORLD, &failures_);
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &rank_on_node_);
    MPI_Comm_size(node, &count_on_node_);
    take_share_of_cores(rank_on_node_, [&](const host::CoreClaim& own) {
      std::vector<host::CoreClaim> all(count_on_node_);
      MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, node);
      return all;
    });
    MPI_Comm_free(&node);
  }

  ~MpiRanks() override { MPI_Finalize(); }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int count() const override { return count_; }
  [[nodiscard]] int rank_on_node() const override { return rank_on_node_; }
  [[nodiscard]] int count_on_node() const override { return count_on_node_; }

  [[nodiscard]] bool takes_device_memory() const override {
    if (const char* asked = std::getenv("OSTRO_CUDA_AWARE_MPI")) return asked[0] == '1';
#if defined(MPIX_CUDA_AWARE_SUPPORT)
    return MPIX_Query_cuda_support() != 0;
#else
    return false;
#endif
  }

  void start(std::span<const Message> sends, std::span<const Message> receives) override {
    for (const Message& message : receives) start_pieces(MPI_Irecv, message);
    for (const Message& message : sends) start_pieces(MPI_Isend, message);
  }

  bool progress() override {
    int done = 0;
    MPI_Testall(int(requests_.size()), requests_.data(), &done, MPI_STATUSES_IGNORE);
    if (done != 0) requests_.clear();
    return done != 0;
  }

  void finish() override {
    MPI_Waitall(int(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
    requests_.clear();
  }

  void sum(std::span<std::uint64_t> values) override {
    for (std::size_t done = 0; done < values.size(); done += piece_bytes / 8) {
      const auto count = int(std::min(values.size() - done, piece_bytes / 8));
      MPI_Allreduce(MPI_IN_PLACE, values.data() + done, count, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    }
  }

  void gather_equal(std::span<const std::byte> own, std::span<std::byte> all) override {
    if (own.size() > piece_bytes) throw Error(ExitCode::machine_failure, "too much to hand to every rank");
    MPI_Allgather(own.data(), int(own.size()), MPI_BYTE, all.data(), int(own.size()), MPI_BYTE,
                  MPI_COMM_WORLD);
  }

  // Each rank that fails tells those above it, and waits a little for all to have failed. If they have, the
  // first speaks and all leave in order. If not, the others may be waiting for it: the lowest that has failed
  // speaks, and ends them.
  int fail(int code, const std::string& message) {
    std::vector<MPI_Request> notices(count_, MPI_REQUEST_NULL);
    for (int other = 0; other < count_; ++other) {
      if (other < rank_) MPI_Irecv(nullptr, 0, MPI_BYTE, other, 0, failures_, &notices[other]);
      if (other > rank_) MPI_Isend(nullptr, 0, MPI_BYTE, other, 0, failures_, &notices[other]);
    }
    MPI_Request all_failed = MPI_REQUEST_NULL;
    MPI_Ibarrier(failures_, &all_failed);
    if (completes_in_time(all_failed) && requests_.empty()) {
      MPI_Waitall(count_, notices.data(), MPI_STATUSES_IGNORE);
      if (is_first()) std::fprintf(stderr, "%s\n", message.c_str());
      MPI_Bcast(&code, 1, MPI_INT, 0, failures_);
      return code;
    }

    int lower = MPI_UNDEFINED, arrived = 0;
    MPI_Testany(rank_, notices.data(), &lower, &arrived, MPI_STATUS_IGNORE);
    if (lower != MPI_UNDEFINED) std::this_thread::sleep_for(4 * patience);
    std::fprintf(stderr, "%s (on rank %d)\n", message.c_str(), rank_);
    std::fflush(nullptr);
    MPI_Abort(MPI_COMM_WORLD, code);
    _exit(code);
  }

 private:
  template <class Call>
  void start_pieces(Call call, const Message& message) {
    for (std::size_t done = 0; done < message.bytes; done += piece_bytes) {
      call(static_cast<std::byte*>(message.data) + done, int(std::min(message.bytes - done, piece_bytes)),
           MPI_BYTE, message.rank, 0, MPI_COMM_WORLD, &requests_.emplace_back());
    }
  }

  static bool completes_in_time(MPI_Request& request) {
    int done = 0;
    for (const auto end = std::chrono::steady_clock::now() + patience;
         done == 0 && std::chrono::steady_clock::now() < end;) {
      MPI_Test(&request, &done, MPI_STATUS_IGNORE);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return done != 0;
  }

  int rank_ = 0, count_ = 1, rank_on_node_ = 0, count_on_node_ = 1;
  MPI_Comm failures_ = MPI_COMM_NULL;
  std::vector<MPI_Request> requests_;
};

}  // namespace

World::World() {
  const bool is_one_of_several = launched_processes() > 1;
  if (!is_one_of_several || (launched_by_plain_srun() && !starts_under_plain_srun)) {
    if (is_one_of_several) note_lone_task();
    take_all_cores();
    return;
  }
  joined_ = std::make_unique<MpiRanks>();
  if (joined_->count() > 1) return;
  // As in a shell or a task farm under srun. The lock on an output folder keeps such processes apart.
  if (std::getenv("SLURM_STEP_NUM_TASKS") != nullptr) {
    note_lone_task();
    return;
  }
  throw Error(ExitCode::bad_input,
              "a launcher started several processes, but MPI sees each alone. Use the mpirun of the MPI that "
              "Ostro was built with, or set OSTRO_USE_MPI=0 to let each run by itself");
}

World::~World() = default;

int World::fail(ExitCode code, const std::string& message) {
  if (joined_) return static_cast<MpiRanks&>(*joined_).fail(int(code), message);
  std::fprintf(stderr, "%s\n", message.c_str());
  return int(code);
}

bool built_with_mpi() { return true; }

}  // namespace ostro
