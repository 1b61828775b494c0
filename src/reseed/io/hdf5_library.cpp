#include "reseed/io/hdf5_library.hpp"

extern "C" {
#include <lzf.h>
}

#include <algorithm>

#include "reseed/core/errors.hpp"

namespace reseed {
namespace {

std::recursive_mutex& library_mutex() {
    static std::recursive_mutex mutex;
    return mutex;
}

/// h5py records a chunk's size as its third parameter. That is too small for chunks of strings, hence the loop.
std::size_t decode_lzf(unsigned flags, std::size_t parameter_count, const unsigned* parameters, std::size_t length,
                       std::size_t* capacity, void** buffer) {
    if ((flags & H5Z_FLAG_REVERSE) == 0) return 0;
    constexpr std::size_t kMostExpansion = 128;
    const std::size_t most = std::min<std::size_t>(kMostExpansion * length, ~0U);
    for (std::size_t room = std::min(most, (parameter_count > 2 ? parameters[2] : length) + std::size_t{1});;
         room *= 2) {
        void* decoded = H5allocate_memory(room, false);
        if (decoded == nullptr) return 0;
        if (const std::size_t size = lzf_decompress(*buffer, length, decoded, room); size > 0) {
            H5free_memory(std::exchange(*buffer, decoded));
            *capacity = room;
            return size;
        }
        H5free_memory(decoded);
        if (room >= most) return 0;
    }
}

}  // namespace

Hdf5Lock::Hdf5Lock() : guard_(library_mutex()) {
    H5Eget_auto2(H5E_DEFAULT, &printer_, &printer_data_);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

Hdf5Lock::~Hdf5Lock() { H5Eset_auto2(H5E_DEFAULT, printer_, printer_data_); }

Hdf5Id::~Hdf5Id() {
    if (id_ < 0) return;
    const Hdf5Lock lock;
    H5Idec_ref(id_);
}

void check_hdf5(std::int64_t status, const std::string& source) {
    if (status >= 0) return;
    std::string cause = "no cause given";
    const auto keep_deepest = [](unsigned /*depth*/, const H5E_error2_t* error, void* kept) {
        if (error->desc != nullptr && error->maj_num != H5E_PLUGIN) *static_cast<std::string*>(kept) = error->desc;
        return herr_t{0};
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, keep_deepest, &cause);
    throw InputError("{} cannot be read as HDF5 ({}).", source, cause.substr(0, cause.find('\n')));
}

void register_lzf_filter() {
    constexpr H5Z_filter_t kLzf = 32000;
    static const H5Z_class2_t filter{H5Z_CLASS_T_VERS, kLzf, 0, 1, "lzf", nullptr, nullptr, decode_lzf};
    // h5py may share this library, and then its own filter stays.
    if (H5Zfilter_avail(kLzf) <= 0) H5Zregister(&filter);
}

}  // namespace reseed
