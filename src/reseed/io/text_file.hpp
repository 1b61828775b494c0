// UTF-8 text, gzipped or not, read once from start to end in bounded memory.
#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "reseed/core/buffer.hpp"
#include "reseed/io/fields.hpp"
#include "reseed/io/gzip.hpp"

namespace reseed {

class TextFile {
public:
    /// Throws if the file cannot be read, or does not start as text.
    explicit TextFile(const std::filesystem::path& path);

    const std::string& name() const { return name_; }

    /// The first lines that are left, for finding out what the file is: dozens, if it has that many.
    std::string_view head() const { return {pending_.data() + head_begin_, head_end_ - head_begin_}; }
    /// Leaves out all before `place`, which is in the head.
    void skip_to(const char* place);
    /// Throws the `InputError` for a fault in the head.
    [[noreturn]] void refuse(const TextFault& fault) const;

    using Commit = std::function<void()>;
    /// Calls `parse_block` on blocks of whole records in parallel, while later ones are being inflated. Then calls what
    /// each returned, one at a time and in order. The first `TextFault` in the file becomes an `InputError`.
    void parse(char separator, const std::function<Commit(std::string_view)>& parse_block);

private:
    struct Block;

    void read_more(Buffer<char>& text, std::size_t bytes);
    std::size_t read_some(std::span<char> text);
    std::vector<Block> next_blocks(char separator);
    [[noreturn]] void refuse_line(std::size_t lines_ahead, std::string_view cause) const;

    std::string name_;
    std::ifstream file_;
    Buffer<char> raw_;
    std::string_view unread_;  ///< What is left of `raw_`.
    std::optional<GzipStream> gzip_;
    bool ended_ = false;

    Buffer<char> pending_;
    std::size_t head_begin_ = 0;
    std::size_t head_end_ = 0;
    std::size_t line_ = 1;
};

}  // namespace reseed
