// Ranks that are threads of one process, so that code for many ranks can be tested without a launcher.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <stdexcept>
#include <thread>

#include "core/ranks.hpp"

namespace ostro::test {

class ThreadRanks final : public Ranks {
 public:
  /// Calls `work` once for each of `count` ranks, all at once. Throws the first exception of any.
  static void run(int count, const std::function<void(Ranks&)>& work) {
    Post post;
    std::vector<std::thread> threads;
    threads.reserve(count);
    for (int rank = 0; rank < count; ++rank) {
      threads.emplace_back([&, rank] {
        try {
          ThreadRanks ranks(post, rank, count);
          work(ranks);
        } catch (...) {
          const std::lock_guard lock(post.mutex);
          if (!post.failure) post.failure = std::current_exception();
          post.changed.notify_all();
        }
      });
    }
    for (std::thread& thread : threads) thread.join();
    if (post.failure) std::rethrow_exception(post.failure);
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int count() const override { return count_; }

  void start(std::span<const Message> sends, std::span<const Message> receives) override {
    const std::lock_guard lock(post_.mutex);
    for (const Message& send : sends) {
      const auto* bytes = static_cast<const std::byte*>(send.data);
      post_.letters[{rank_, send.rank}].emplace_back(bytes, bytes + send.bytes);
    }
    awaited_.insert(awaited_.end(), receives.begin(), receives.end());
    post_.changed.notify_all();
  }

  bool progress() override { return awaited_.empty(); }

  void finish() override {
    std::unique_lock lock(post_.mutex);
    for (const Message& receive : awaited_) {
      auto& letters = post_.letters[{receive.rank, rank_}];
      post_.changed.wait(lock, [&] { return !letters.empty() || post_.failure; });
      if (letters.empty()) throw std::runtime_error("another rank failed");
      if (letters.front().size() != receive.bytes) throw std::logic_error("the ranks are out of step");
      std::ranges::copy(letters.front(), static_cast<std::byte*>(receive.data));
      letters.pop_front();
    }
    awaited_.clear();
  }

  void sum(std::span<std::uint64_t> values) override {
    std::vector<std::uint64_t> all(values.size() * count_);
    gather_equal(std::as_bytes(values), std::as_writable_bytes(std::span(all)));
    std::ranges::fill(values, 0);
    for (std::size_t k = 0; k < all.size(); ++k) values[k % values.size()] += all[k];
  }

  void gather_equal(std::span<const std::byte> own, std::span<std::byte> all) override {
    for (int other = 0; other < count_; ++other) {
      const Message send{other, const_cast<std::byte*>(own.data()), own.size()};
      const Message receive{other, all.data() + other * own.size(), own.size()};
      start({&send, 1}, {&receive, 1});
    }
    finish();
  }

 private:
  struct Post {
    std::mutex mutex;
    std::condition_variable changed;
    /// The key is the sender and the receiver.
    std::map<std::pair<int, int>, std::deque<std::vector<std::byte>>> letters;
    std::exception_ptr failure;
  };

  ThreadRanks(Post& post, int rank, int count) : post_(post), rank_(rank), count_(count) {}

  Post& post_;
  int rank_, count_;
  std::vector<Message> awaited_;
};

}  // namespace ostro::test
