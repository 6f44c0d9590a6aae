/* old_pictures IN.bmp COPY.bmp GREY.bmp: uses every function of the 2013 image.h. */
#include "image.h"

#include <algorithm>
#include <vector>

#define REQUIRE(condition)                                                                         \
    if (!(condition)) {                                                                            \
        std::cerr << "line " << __LINE__ << " failed\n";                                           \
        return false;                                                                              \
    }

static bool refusesNull(const char *path) {
    unsigned char pixel[4] = {0}, *data;
    int size;
    bool (*const conversions[])(const unsigned char *, unsigned char *, int,
                                int) = {RGBToLuminance, luminanceToRGB, RGBToRGBA, RGBAToRGB};
    for (auto convert : conversions)
        REQUIRE(!convert(NULL, pixel, 1, 1) && !convert(pixel, NULL, 1, 1) &&
                !convert(pixel, pixel, -1, -1));
    REQUIRE(!loadFromBitmap(path, NULL, &size, &data) && !loadFromBitmap(path, &size, NULL, &data));
    REQUIRE(!loadFromBitmap(path, &size, &size, NULL) && !saveToBitmap(path, 1, 1, NULL));
    return true;
}

static bool convertInPlace(char **paths) {
    int width, height;
    unsigned char *rgb;
    REQUIRE(loadFromBitmap(paths[0], &width, &height, &rgb));
    const size_t count = static_cast<size_t>(width) * static_cast<size_t>(height);
    std::vector<unsigned char> memory(4 * count);
    unsigned char *pixels = memory.data();
    std::copy(rgb, rgb + 3 * count, pixels);
    delete[] rgb;

    REQUIRE(RGBToRGBA(pixels, pixels, width, height));
    for (size_t i = 0; i < count; i++)
        REQUIRE(pixels[4 * i + 3] == 255);
    REQUIRE(RGBAToRGB(pixels, pixels, width, height));
    REQUIRE(saveToBitmap(paths[1], width, height, pixels));
    REQUIRE(RGBToLuminance(pixels, pixels, width, height));
    REQUIRE(luminanceToRGB(pixels, pixels, width, height));
    return saveToBitmap(paths[2], width, height, pixels);
}

int main(int argc, char **argv) {
    return argc == 4 && convertInPlace(argv + 1) && refusesNull(argv[1]) ? 0 : 1;
}
