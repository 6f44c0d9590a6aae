#include "shapes.h"

#include "options.h"

#include <string.h>

/* From the training and inference sets of Baidu's DeepBench. */
#define DEEPBENCH                                                                                  \
    "1760x16x1760,1760x128x1760,1760x7000x1760,2048x32x2048,2560x64x2560,4096x16x4096,"            \
    "4096x128x4096,1760x32x1760:TN,2560x128x2560:TN,4096x16x4096:TN,1760x7133x1760:NT,"            \
    "35x8457x2560,35x8457x4096:TN,35x700x2048,35x1500x2560,5124x700x2048,7680x16x2560,"            \
    "7680x64x2560:TN,3072x128x1024,3072x1500x128,128x1500x1280,176x1500x1408,1024x700x512,"        \
    "7680x1x2560,3072x2x1024,6144x4x2048,512x8x500000,1024x16x512,4608x32x1536,512x32x512:NT"

/* ResNet-50's and MobileNet's convolutions; the layers of BERT and ViT; a language model's steps
 * for 1 to 32 tokens; classifiers; and weight gradients, which have a long k. */
#define NETWORKS                                                                                   \
    "12544x64x147,3136x64x576,3136x256x64,784x128x1152,196x256x2304,49x512x4608,49x2048x512,"      \
    "12544x32x27,3136x24x144,196x576x96,128x768x768:NT,384x3072x768:NT,512x768x3072:NT,"           \
    "197x2304x768,1x4096x4096,1x11008x4096:NT,4x4096x4096,8x4096x11008:NT,16x4096x4096,"           \
    "32x4096x4096:NT,1x1000x2048:NT,64x1000x2048:NT,32x32x100000,64x576x50176:TN,256,512"

/* Drawn at random, and never used to choose a row or to fit the model. */
#define UNSEEN                                                                                     \
    "88x4512x48,2762x227x61:NT,2464x5712x168:NT,69x1585x102,2832x24x264:NT,7320x1856x160,"         \
    "1200x368x24,16x632x1392,2016x288x3240,160x2136x4872,24x1696x792,5480x72x472,1147x290x751,"    \
    "344x728x72:NT,648x64x464:NT,576x40x608:NT,2747x171x2588,25x2553x692:NT,5080x48x280,"          \
    "20x5525x738,2552x184x496,824x4016x704,408x88x744,16x976x864,3939x46x696,224x1800x72:NT,"      \
    "24x672x672:NT,604x56x1418,3184x432x48:NT,88x2360x3224:NT"

static const struct {
    const char *name, *list;
} sets[] = {
    {"standard", "256,1000,1024,2048,4096,3136x64x576,64x4096x4096"},
    {"edges", "4096:TN,4096:NT,4096:TT,4095,4097"},
    {"wide", DEEPBENCH "," NETWORKS},
    {"unseen", UNSEEN},
    {"types", "4096,4096:f16,4096:half,4096:i8,256x1024x1024,256x1024x1024:f16,"
              "256x1024x1024:half,256x1024x1024:i8"},
    {"skinny", "2x100000x256:NT,4x100000x256:NT,6x50257x768:NT,8x32000x4096:NT,8192x1000x8,"
               "5000x1001x27,7001x333x12:NT,50000x77x16:NT,100000x50x27"},
    {"batches", "64:b256,32:b1024,128:b64,197x197x64:NT:b96,197x64x197:b96"},
    {"fused", "1024,1024:relu,1024:gelu,1024:silu"},
    {"vectors", "1x16384x16384,1x16384x16384:NT,1x16384x32768:f16,1x16384x32768:NT:f16,"
                "1x32768x32768:i8,1x32768x32768:NT:i8"}, /* each matrix is 1 GiB */
};

static bool parse_suffix(const char *word, mcl_gemm_args *args) {
    static const char *const activations[] = {
        [MCL_RELU] = "relu", [MCL_GELU] = "gelu", [MCL_SILU] = "silu"};
    int used = 0;
    for (size_t i = 0; i < MCL_COUNT(activations); i++) {
        if (activations[i] && strcmp(word, activations[i]) == 0) {
            args->activation = (mcl_activation)i;
            return true;
        }
    }
    if (strlen(word) == 2 && strspn(word, "NT") == 2) {
        args->trans_a = word[0] == 'T';
        args->trans_b = word[1] == 'T';
    } else if (strcmp(word, "f16") == 0 || strcmp(word, "half") == 0) {
        args->a.type = args->b.type = args->c.type = args->bias.type = MCL_F16;
        args->half_sums = word[0] == 'h';
    } else if (strcmp(word, "i8") == 0) {
        args->a.type = args->b.type = MCL_I8;
        args->c.type = args->bias.type = MCL_I32;
    } else {
        return sscanf(word, "b%6zu%n", &args->batch, &used) == 1 && !word[used] && args->batch > 0;
    }
    return true;
}

static bool parse_shape(const char *text, match *p) {
    char word[16];
    int used = 0;
    if (sscanf(text, "%8dx%8dx%8d%n", &p->m, &p->n, &p->k, &used) != 3 &&
        sscanf(text, "%8d%n", &p->m, &used) == 1)
        p->n = p->k = p->m;
    if (p->m < 1 || p->n < 1 || p->k < 1)
        return false;
    p->args = (mcl_gemm_args){
        .m = (size_t)p->m, .n = (size_t)p->n, .k = (size_t)p->k, .batch = 1, .alpha = 1};
    snprintf(p->name, sizeof p->name, "%dx%dx%d NN", p->m, p->n, p->k);
    char *const transposes = strrchr(p->name, ' ') + 1;
    for (text += used; sscanf(text, ":%15[^:]%n", word, &used) == 1; text += used) {
        const size_t length = strlen(p->name);
        if (!parse_suffix(word, &p->args))
            return false;
        if (word[0] != 'N' && word[0] != 'T')
            snprintf(p->name + length, sizeof p->name - length, " %s", word);
    }
    transposes[0] = "NT"[p->args.trans_a];
    transposes[1] = "NT"[p->args.trans_b];
    p->lda = p->args.trans_a ? p->m : p->k;
    p->ldb = p->args.trans_b ? p->k : p->n;
    return !*text;
}

static const char *set_named(const char *name) {
    for (size_t i = 0; i < MCL_COUNT(sets); i++)
        if (strcmp(name, sets[i].name) == 0)
            return sets[i].list;
    return NULL;
}

cl_int shapes_parse(const char *list, const match *options, match *products, size_t *count) {
    const char *set = ""; /* what is left of a named set */
    while (*set || *list || *count == 0) {
        const char **text = *set ? &set : &list;
        char item[64];
        const size_t length = strcspn(*text, ",");
        snprintf(item, sizeof item, "%.*s", (int)length, *text);
        *text += length + ((*text)[length] == ',');
        if (set_named(item)) {
            set = set_named(item);
            continue;
        }
        if (*count < MAX_SHAPES)
            products[*count] = *options;
        if (*count == MAX_SHAPES || !parse_shape(item, &products[(*count)++]))
            return MCL_FAIL(SAMPLE_BAD_USAGE,
                            "--shapes takes up to %d shapes such as 512,64x64x9:TN:f16, not \"%s\"",
                            MAX_SHAPES, item);
    }
    return CL_SUCCESS;
}
