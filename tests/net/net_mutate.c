/* Mutates a model field by field, since most changes to its bytes would end in the parser. */
#include "model.pb-c.h"

#include <malicl/base.h>

#include <stdlib.h>
#include <string.h>

enum {
    MOST_SLOTS = 8192
};

/* One value of a field. `count` is that of its list, if it is in one. */
typedef struct slot {
    const ProtobufCFieldDescriptor *field;
    void *value;
    size_t *count;
    bool last;
} slot;

static slot slots[MOST_SLOTS];
static size_t slot_count;

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

static size_t size_of(const ProtobufCFieldDescriptor *field) {
    return field->type == PROTOBUF_C_TYPE_INT32 || field->type == PROTOBUF_C_TYPE_FLOAT ? 4 : 8;
}

static void gather(ProtobufCMessage *message) {
    for (size_t f = 0; f < message->descriptor->n_fields; f++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[f];
        void *member = (char *)message + field->offset;
        size_t *count = field->label == PROTOBUF_C_LABEL_REPEATED
                            ? (void *)((char *)message + field->quantifier_offset)
                            : NULL;
        const bool pointer = field->type >= PROTOBUF_C_TYPE_STRING && !field->quantifier_offset;
        const size_t values = count ? *count
                              : pointer
                                  ? *(void **)member != NULL
                                  : (size_t) * (int *)((char *)message + field->quantifier_offset);
        for (size_t i = 0; i < values && slot_count < MOST_SLOTS; i++) {
            void *value = count ? *(char **)member + i * size_of(field) : member;
            slots[slot_count++] = (slot){field, value, count, i + 1 == values};
            if (field->type == PROTOBUF_C_TYPE_MESSAGE)
                gather(*(void **)value);
        }
    }
}

static int64_t telling_number(unsigned *seed) {
    static const int64_t edges[] = {255,     4096,      65536,     1 << 24,   (1 << 24) + 1,
                                    1 << 30, INT32_MAX, INT32_MIN, INT64_MAX, INT64_MIN};
    const size_t drawn = (size_t)rand_r(seed) % 50;
    return drawn < MCL_COUNT(edges) ? edges[drawn] : rand_r(seed) % 12 - 3;
}

/* Takes a value from elsewhere in the model, which rewires it, or else a name from the table. */
static void change_pointer(const slot *s, unsigned *seed) {
    static const char *const kinds[] = {"Conv",
                                        "ConvTranspose",
                                        "Gemm",
                                        "MatMul",
                                        "Add",
                                        "Mul",
                                        "Div",
                                        "Where",
                                        "Shape",
                                        "Cast",
                                        "Concat",
                                        "Split",
                                        "Slice",
                                        "Gather",
                                        "Pad",
                                        "Resize",
                                        "Reshape",
                                        "Expand",
                                        "Tile",
                                        "Transpose",
                                        "Squeeze",
                                        "Range",
                                        "ReduceMean",
                                        "Softmax",
                                        "MaxPool",
                                        "Clip",
                                        "PRelu",
                                        "Size",
                                        "Relu",
                                        "Identity",
                                        "Unsqueeze",
                                        "Flatten",
                                        "Sum",
                                        "ConstantOfShape",
                                        ""};
    const bool text = s->field->type == PROTOBUF_C_TYPE_STRING;
    if (text && (strcmp(s->field->name, "type") == 0 || rand_r(seed) % 16 == 0)) {
        *(const char **)s->value = kinds[(size_t)rand_r(seed) % MCL_COUNT(kinds)];
        return;
    }
    for (int tries = 0; tries < 100; tries++) {
        const slot *other = &slots[(size_t)rand_r(seed) % slot_count];
        if (other->field == s->field) {
            *(void **)s->value = *(void **)other->value;
            return;
        }
    }
}

static void change(const slot *s, unsigned *seed) {
    const int64_t number = telling_number(seed);
    const ProtobufCBinaryData *bytes = s->value;
    if (s->count && s->last && *s->count && rand_r(seed) % 4 == 0)
        --*s->count;
    else if (s->field->type == PROTOBUF_C_TYPE_FLOAT)
        *(float *)s->value = (float)number / (float)(rand_r(seed) % 4);
    else if (s->field->type < PROTOBUF_C_TYPE_STRING)
        memcpy(s->value, &number, size_of(s->field));
    else if (s->field->type != PROTOBUF_C_TYPE_BYTES)
        change_pointer(s, seed);
    else if (bytes->len >= 8)
        memcpy(bytes->data + (size_t)rand_r(seed) % (bytes->len / 8) * 8, &number, 8);
}

/* Changes share pointers, so the model lives in one block that is never freed piece by piece. */
static void *allocate(void *used, size_t size) {
    static max_align_t block[1 << 18];
    const size_t start = *(size_t *)used;
    *(size_t *)used += size / sizeof *block + 1;
    return *(size_t *)used <= MCL_COUNT(block) ? block + start : NULL;
}

static void keep(void *used, void *memory) {
    (void)used, (void)memory;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    ProtobufCAllocator allocator = {allocate, keep, &(size_t){0}};
    MaliclOnnx__Model *model = seed % 8 ? malicl_onnx__model__unpack(&allocator, size, data) : NULL;
    slot_count = 0;
    if (model)
        gather(&model->base);
    for (int changes = 1 + rand_r(&seed) % 2; slot_count && changes > 0; changes--)
        change(&slots[(size_t)rand_r(&seed) % slot_count], &seed);
    return slot_count && malicl_onnx__model__get_packed_size(model) <= room
               ? malicl_onnx__model__pack(model, data)
               : LLVMFuzzerMutate(data, size, room);
}
