// A processor and its memory. Work is queued in order, and runs by the time a download or a wait returns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace ostro {

/// Memory through which messages leave a device and reach it.
class Mailbox {
 public:
  virtual ~Mailbox() = default;

  /// Where kernels write and read the messages, and where MPI does.
  [[nodiscard]] virtual std::byte* for_kernels() const = 0;
  [[nodiscard]] virtual std::byte* for_messages() const = 0;
  /// Starts to hand what the work queued so far writes over to MPI's side, beside any later work.
  virtual void post() {}
  virtual void await_posted() {}
  /// The other way: later work sees what MPI has written.
  virtual void collect() {}
};

class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  /// "cpu" or "cuda".
  [[nodiscard]] virtual std::string backend() const = 0;
  [[nodiscard]] virtual std::string name() const = 0;
  /// The kernels that it runs: "cuda", "avx512", "avx2" or "portable".
  [[nodiscard]] virtual std::string target() const = 0;
  [[nodiscard]] virtual int threads() const = 0;
  [[nodiscard]] virtual std::int64_t free_bytes() const = 0;
  /// Of the last level.
  [[nodiscard]] virtual std::int64_t cache_bytes() const = 0;
  [[nodiscard]] std::int64_t allocated_bytes() const { return allocated_; }

  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;
  virtual void zero(void* memory, std::size_t bytes) = 0;
  virtual void wait() = 0;
  /// Waits for other libraries' work on this device too.
  virtual void wait_for_all() { wait(); }
  [[nodiscard]] virtual bool is_idle() const { return true; }
  /// `direct` says that MPI can take this device's memory. Otherwise a GPU stages it in pinned memory.
  virtual std::unique_ptr<Mailbox> make_mailbox(std::size_t bytes, bool direct) = 0;

  /// Does `work`, which must queue the same kernels with the same arguments whenever `key` is the same. A GPU
  /// records it as a graph once it recurs.
  virtual void repeat(std::int64_t key, const std::function<void()>& work) = 0;
  /// From now on the keys may stand for other work.
  virtual void forget_repeats() {}

  /// Bytes read plus bytes written each second by a large copy.
  virtual double copy_bandwidth() = 0;

 private:
  template <class T>
  friend class DeviceArray;

  /// Zeroed and aligned, with at least one value readable before the start and after the end on a CPU.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory, std::size_t bytes) noexcept = 0;

  std::int64_t allocated_ = 0;
};

/// `threads` is 0 for all that the process may use. `target` is empty for the best that the processor has.
std::unique_ptr<Device> open_cpu(int threads, const std::string& target = {});
/// `number` counts round the machine's GPUs. Throws Error (machine failure), saying why, if there is none
/// that this build can use.
std::unique_ptr<Device> open_gpu(int number = 0);
bool built_with_cuda();

/// Owns zeroed memory on a device, which must outlive it.
template <class T>
class DeviceArray {
 public:
  DeviceArray() = default;
  DeviceArray(Device& device, std::size_t size) : device_(&device), size_(size) {
    if (size > 0) data_ = static_cast<T*>(device.allocate(bytes()));
    device.allocated_ += std::int64_t(bytes());
  }
  DeviceArray(Device& device, std::span<const T> values) : DeviceArray(device, values.size()) {
    upload(values);
  }
  DeviceArray(DeviceArray&& other) noexcept { swap(other); }
  DeviceArray& operator=(DeviceArray&& other) noexcept {
    DeviceArray(std::move(other)).swap(*this);
    return *this;
  }
  ~DeviceArray() {
    if (data_ == nullptr) return;
    device_->release(data_, bytes());
    device_->allocated_ -= std::int64_t(bytes());
  }

  /// Null if empty.
  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }

  void upload(std::span<const T> values) const {
    if (!values.empty()) device_->upload(data_, values.data(), values.size_bytes());
  }
  void download(std::span<T> values) const {
    if (!values.empty()) device_->download(values.data(), data_, values.size_bytes());
  }
  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<T> values(size_);
    download(values);
    return values;
  }

 private:
  void swap(DeviceArray& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

  Device* device_ = nullptr;
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace ostro
