#include "reseed/io/gzip.hpp"

#include "tests/io/helpers.hpp"

namespace reseed {

TEST(Gzip, MembersUnpackToWhatWasPacked) {
    const std::string text(100'000, 'x');
    EXPECT_EQ(gunzip(gzip(text) + gzip("") + gzip("end", 1), "f"), text + "end");
}

TEST(Gzip, EveryCutAndABrokenChecksumAreRefused) {
    std::string packed = gzip("some text that is long enough to be packed, packed, packed, packed, packed, packed");
    for (std::size_t length = 0; length < packed.size(); ++length) {
        EXPECT_THAT(refusal([&] { gunzip(packed.substr(0, length), "f"); }), HasSubstr("f is cut short")) << length;
    }
    packed[packed.size() - 6] ^= 1;
    EXPECT_THAT(refusal([&] { gunzip(packed, "f"); }), HasSubstr("f is damaged"));
}

}  // namespace reseed
