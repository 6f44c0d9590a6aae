#include <malicl/dim_proto.h>

#include "launch_dimensions.pb-c.h"

#include <malicl/error.h>

#include <inttypes.h>

typedef StreamExecutor__Dim3DProto coordinates;

/* The three messages differ only in their descriptors. */
typedef union any_message {
    ProtobufCMessage base;
    StreamExecutor__ThreadDimProto thread;
    StreamExecutor__BlockDimProto block;
    StreamExecutor__ClusterDimProto cluster;
} any_message;

static coordinates **coordinates_of(ProtobufCMessage *message) {
    return (void *)((char *)message + message->descriptor->fields[0].offset);
}

static cl_int encode(const ProtobufCMessageDescriptor *type, const uint64_t axes[3], void *data,
                     size_t capacity, size_t *size) {
    for (size_t d = 0; d < 3; d++)
        if (axes[d] > INT64_MAX)
            return MCL_FAIL(MCL_ERROR_TOO_LARGE, "%s: %c is %" PRIu64 ", past what an int64 holds",
                            type->short_name, "xyz"[d], axes[d]);
    coordinates values = STREAM_EXECUTOR__DIM3_DPROTO__INIT;
    values.x = (int64_t)axes[0];
    values.y = (int64_t)axes[1];
    values.z = (int64_t)axes[2];
    any_message message;
    protobuf_c_message_init(type, &message);
    *coordinates_of(&message.base) = &values;

    const size_t needed = protobuf_c_message_get_packed_size(&message.base);
    if (needed > capacity)
        return MCL_FAIL(CL_INVALID_VALUE, "%s needs %zu bytes, and there is room for %zu",
                        type->short_name, needed, capacity);
    *size = protobuf_c_message_pack(&message.base, data);
    return CL_SUCCESS;
}

static cl_int read_axes(const char *name, const coordinates *values, uint64_t axes[3]) {
    if (!values)
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "%s: the coordinates are missing", name);
    const int64_t given[3] = {values->x, values->y, values->z};
    for (size_t d = 0; d < 3; d++) {
        if (given[d] <= 0) /* proto3 writes no zeros, so the first two look the same */
            return MCL_FAIL(MCL_ERROR_BAD_DATA, "%s: %c is %s", name, "xyz"[d],
                            given[d] == 0 ? "missing or zero" : "negative");
        axes[d] = (uint64_t)given[d];
    }
    return CL_SUCCESS;
}

static cl_int decode(const ProtobufCMessageDescriptor *type, const void *data, size_t size,
                     uint64_t axes[3]) {
    ProtobufCMessage *message = protobuf_c_message_unpack(type, NULL, size, data);
    if (!message)
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "the bytes are not a %s", type->short_name);
    const cl_int status = read_axes(type->short_name, *coordinates_of(message), axes);
    protobuf_c_message_free_unpacked(message, NULL);
    return status;
}

#define DEFINE_CODEC(kind)                                                                         \
    cl_int mcl_##kind##_dim_encode(mcl_##kind##_dim dim, void *data, size_t capacity,              \
                                   size_t *size) {                                                 \
        dim = mcl_##kind##_dim_normalize(dim);                                                     \
        return encode(&stream_executor__##kind##_dim_proto__descriptor,                            \
                      (const uint64_t[]){dim.x, dim.y, dim.z}, data, capacity, size);              \
    }                                                                                              \
    cl_int mcl_##kind##_dim_decode(const void *data, size_t size, mcl_##kind##_dim *dim) {         \
        uint64_t axes[3];                                                                          \
        MCL_TRY(decode(&stream_executor__##kind##_dim_proto__descriptor, data, size, axes));       \
        *dim = (mcl_##kind##_dim){axes[0], axes[1], axes[2]};                                      \
        return CL_SUCCESS;                                                                         \
    }

DEFINE_CODEC(thread)
DEFINE_CODEC(block)
DEFINE_CODEC(cluster)
