/* Launch dimensions to and from protobuf, with protoc as the reference. */
#include <malicl/dim_proto.h>
#include <test_support.h>

#include <inttypes.h>

typedef enum kind {
    THREAD,
    BLOCK,
    CLUSTER,
    KINDS
} kind;
static const char *const messages[KINDS] = {"ThreadDimProto", "BlockDimProto", "ClusterDimProto"};

typedef struct bytes {
    char data[256];
    size_t size;
} bytes;

static cl_int encode(kind which, const uint64_t v[3], size_t room, bytes *out) {
    if (which == THREAD)
        return mcl_thread_dim_encode((mcl_thread_dim){v[0], v[1], v[2]}, out->data, room,
                                     &out->size);
    if (which == BLOCK)
        return mcl_block_dim_encode((mcl_block_dim){v[0], v[1], v[2]}, out->data, room, &out->size);
    return mcl_cluster_dim_encode((mcl_cluster_dim){v[0], v[1], v[2]}, out->data, room, &out->size);
}

static cl_int decode(kind which, bytes in, uint64_t v[3]) {
    union {
        mcl_thread_dim thread;
        mcl_block_dim block;
        mcl_cluster_dim cluster;
    } dim = {{v[0], v[1], v[2]}};
    const cl_int status = which == THREAD  ? mcl_thread_dim_decode(in.data, in.size, &dim.thread)
                          : which == BLOCK ? mcl_block_dim_decode(in.data, in.size, &dim.block)
                                           : mcl_cluster_dim_decode(in.data, in.size, &dim.cluster);
    memcpy(v, &dim, sizeof dim);
    return status;
}

/* `verb` is "encode" or "decode". */
static bytes protoc(const char *verb, kind which, const void *input, size_t size) {
    if (!*PROTOC) {
        print_message("install protobuf-compiler\n");
        skip();
    }
    mcl_scope *scope;
    char command[4096];
    bytes out = {0};
    assert_ok(mcl_scope_create(NULL, &scope));
    const char *path = test_path(scope, test_folder(scope), "input");
    test_write_file(path, input, size);
    snprintf(command, sizeof command,
             "cd '" TEST_FOLDER "' && '" PROTOC
             "' --%s=stream_executor.%s xla_dimensions.proto <%s",
             verb, messages[which], path);
    FILE *pipe = popen(command, "r");
    assert_that(pipe, "cannot run protoc");
    out.size = fread(out.data, 1, sizeof out.data - 1, pipe);
    assert_int_equal(pclose(pipe), 0);
    mcl_scope_destroy(scope);
    return out;
}

static void both_directions_agree_with_protoc(void **state) {
    uint64_t seed = 1;
    (void)state;
    for (int round = 0; round < 8 * KINDS; round++) {
        const kind which = (kind)(round % KINDS);
        uint64_t axes[3], back[3] = {0};
        for (size_t d = 0; d < 3; d++) {
            const uint64_t bits = (uint64_t)test_random(&seed) << 32 | test_random(&seed);
            axes[d] = round < KINDS ? INT64_MAX : bits >> test_random_between(&seed, 1, 63) | 1;
        }
        char text[128];
        snprintf(text, sizeof text,
                 "coordinates {\n  x: %" PRIu64 "\n  y: %" PRIu64 "\n  z: %" PRIu64 "\n}\n",
                 axes[0], axes[1], axes[2]);
        const bytes theirs = protoc("encode", which, text, strlen(text));
        bytes ours;
        assert_ok(encode(which, axes, MCL_DIM_PROTO_SIZE, &ours));
        assert_int_equal(ours.size, theirs.size);
        assert_memory_equal(ours.data, theirs.data, ours.size);
        const bytes printed = protoc("decode", which, ours.data, ours.size);
        assert_string_equal(printed.data, text);
        assert_ok(decode(which, theirs, back));
        assert_memory_equal(back, axes, sizeof axes);
    }
}

static void bad_coordinates_from_protoc_are_rejected(void **state) {
    static const char *const cases[][2] = {
        {"", "the coordinates are missing"},
        {"coordinates {}", "x is missing or zero"},
        {"coordinates { x: 1 z: 3 }", "y is missing or zero"},
        {"coordinates { x: 1 y: 2 z: 0 }", "z is missing or zero"},
        {"coordinates { x: 1 y: -2 z: 3 }", "y is negative"},
    };
    (void)state;
    for (kind which = THREAD; which < KINDS; which++) {
        for (size_t i = 0; i < MCL_COUNT(cases); i++) {
            uint64_t axes[3] = {7, 7, 7};
            const bytes in = protoc("encode", which, cases[i][0], strlen(cases[i][0]));
            assert_fails(decode(which, in, axes), MCL_ERROR_BAD_DATA, cases[i][1]);
            assert_true(axes[0] == 7 && axes[1] == 7 && axes[2] == 7);
        }
    }
}

static void the_edges_of_the_wire_format(void **state) {
    uint64_t axes[3] = {8, 4, 0};
    bytes out;
    (void)state;
    assert_ok(encode(BLOCK, axes, 8, &out));
    assert_memory_equal(out.data, "\x12\x06\x08\x08\x10\x04\x18\x01", 8);
    assert_fails(decode(THREAD, out, axes), MCL_ERROR_BAD_DATA, "missing");
    memcpy(out.data + out.size, "\x48\x01", 2); /* a field from a later XLA */
    out.size += 2;
    assert_ok(decode(BLOCK, out, axes));
    assert_int_equal(axes[2], 1);
    out.size = 5;
    assert_fails(decode(BLOCK, out, axes), MCL_ERROR_BAD_DATA, "not a BlockDimProto");
    assert_fails(encode(BLOCK, axes, 7, &out), CL_INVALID_VALUE, "needs 8 bytes");
    axes[1] = UINT64_C(1) << 63;
    for (kind which = THREAD; which < KINDS; which++)
        assert_fails(encode(which, axes, sizeof out.data, &out), MCL_ERROR_TOO_LARGE, "y is");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_directions_agree_with_protoc),
        cmocka_unit_test(bad_coordinates_from_protoc_are_rejected),
        cmocka_unit_test(the_edges_of_the_wire_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
