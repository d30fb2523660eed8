// Folders of pictures, and NumPy's arrays.
#include "support_load.h"
#include "unit.h"

#include <stb_image_write.h>
#include <stdio.h>
#include <sys/stat.h>
#include <zip.h>

#define BYTES(literal) literal, sizeof(literal) - 1

static Path folder(const char *name)
{
    Path path = files_path(name);
    assert_int_equal(mkdir(path.text, 0700), 0);
    return path;
}

TEST(bitmaps_are_labelled_by_name)
{
    Path path = folder("bits");
    files_write_text("bits/7_10.txt", "01\r\n10\r\n");
    files_write_text("bits/7_2.txt", "11\n00\n\n");
    files_write_text("bits/README.txt", "Digits\n");
    load_expect_file(
        path.text,
        (LoadCase){
            .table =
                "pixel1 pixel2 pixel3 pixel4 *label | 1 1 0 0 '7' | 0 1 1 0 '7' || 1 1 0 0 '7'",
            .note = "README.txt",
            .options.test_path = path.text});
    files_write_text("bits/8_1.txt", "11\n0\n");
    load_expect_file(path.text, (LoadCase){.error = "8_1.txt: line 2 is not 2 digits"});
}

// Red is 0.299 of white, and the mean of 0, 100, 100 and 200 is 100.
TEST(pictures_are_grey_and_of_one_size)
{
    Path path = folder("pets");
    folder("pets/cat");
    folder("pets/dog");
    stbi_write_png(files_path("pets/cat/a.PNG").text, 2, 1, 4, "\377\0\0\377\0\0\0\0", 0);
    files_write_text("pets/cat/b.pgm", "P2\n# remark\n2 1\n5\n1 5\n");
    files_write("pets/dog/a.pgm", BYTES("P5 4 2 255\n\0\144\12\12\144\310\12\12"));
    stbi_write_jpg(files_path("pets/dog/b.jpg").text, 2, 1, 1, "\200\200", 100);
    load_expect_file(path.text, (LoadCase){.table = "pixel1 pixel2 *label | 76 255 'cat' | 51 255 "
                                                    "'cat' | 100 10 'dog' | 128 128 'dog' .",
                                           .note = "resized 1 picture to 2 by 1"});
    files_write("pets/dog/c.pgm", BYTES("P5 99999 99999 255\n\0"));
    load_expect_file(path.text, (LoadCase){.error = "dog/c.pgm: the picture has more pixels"});
    files_write("pets/dog/c.pgm", BYTES("P5 2 1 255\n\0"));
    load_expect_file(path.text, (LoadCase){.error = "dog/c.pgm: the picture is damaged"});
    folder("pets/train");
    folder("pets/test");
    load_expect_file(path.text, (LoadCase){.error = "not classes"});
}

typedef struct {
    char bytes[256];
    size_t size;
} NpyBytes;

static NpyBytes npy(const char *type, const char *order, const char *shape, const char *values,
                    size_t size)
{
    NpyBytes file = {"\x93NUMPY\1\0\166", 128 + size};
    snprintf(file.bytes + 10, 118, "{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }", type,
             order, shape);
    memcpy(file.bytes + 128, values, size);
    return file;
}

static void expect_array(const char *name, NpyBytes file, LoadCase expected)
{
    load_expect_file(files_write(name, file.bytes, file.size).text, expected);
}

TEST(npy_files)
{
    expect_array("a.npy", npy(">i2", "True", "2, 2", BYTES("\377\376\1\0\0\3\0\4")),
                 (LoadCase){.table = "c1 *c2 | -2 3 | 256 4 ."});
    expect_array("y.npy", npy("|O", "False", "2,", BYTES("")), (LoadCase){.error = "pickle"});
    expect_array("y.npy", npy("<U2", "False", "2,", BYTES("\351\0\0\0\0\0\0\0n\0\0\0o\0\0\0")),
                 (LoadCase){.error = "text"});
    expect_array("X.npy", npy("<f2", "False", "2, 1", BYTES("\0\276\0\176")),
                 (LoadCase){.table = "x1 *label | -1.5 'é' | ? 'no' .", .note = "y.npy"});
    expect_array("a.npy", npy("<f8", "False", "2, 2", BYTES("")),
                 (LoadCase){.error = "promises 160"});
    expect_array("a.npy", npy("|u1", "False", "99999, 99999", BYTES("")),
                 (LoadCase){.error = "limit"});
}

TEST(npz_with_a_test_set)
{
    const char *names[] = {"x_train.npy", "y_train.npy", "x_test.npy", "y_test.npy"};
    NpyBytes arrays[] = {npy("|u1", "False", "2, 1, 2", BYTES("\1\2\3\4")),
                         npy("|b1", "False", "2, 2", BYTES("\0\1\1\0")),
                         npy("|u1", "False", "1, 1, 2", BYTES("\5\6")),
                         npy("|i1", "False", "1,", BYTES("\1"))};
    Path path = files_path("a.npz");
    zipFile archive = zipOpen(path.text, APPEND_STATUS_CREATE);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        zipOpenNewFileInZip(archive, names[i], NULL, NULL, 0, NULL, 0, NULL, Z_DEFLATED, 1);
        zipWriteInFileInZip(archive, arrays[i].bytes, (unsigned)arrays[i].size);
        zipCloseFileInZip(archive);
    }
    assert_int_equal(zipClose(archive, NULL), ZIP_OK);
    load_expect_file(path.text,
                     (LoadCase){.table = "pixel1 pixel2 *label | 1 2 1 | 3 4 0 || 5 6 1 ."});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bitmaps_are_labelled_by_name),
        cmocka_unit_test(pictures_are_grey_and_of_one_size),
        cmocka_unit_test(npy_files),
        cmocka_unit_test(npz_with_a_test_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
