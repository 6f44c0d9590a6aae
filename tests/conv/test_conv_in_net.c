/* How mcl_net_tune shares its budget among convolutions. */
#include "test_support.h"

#include "tiny_model.h"

#include <stdlib.h>

/* All have the same sizes and the same number of operations. Only the first and last are alike. */
static const char model[] = "input x 1 4 9 9\n weights w 1 4 4 3 3\n"
                            "weights row 1 4 4 1 9\n weights column 1 4 4 9 1\n"
                            "Conv x w > a pads=1,1,1,1\n Conv a w > b pads=2,2,2,2 dilations=2,2\n"
                            "Conv b row > c pads=0,4,0,4\n Conv c column > d pads=4,0,4,0\n"
                            "Conv d w > e pads=1,1,1,1\n output e";

static void layers_share_a_search_only_if_they_share_a_winner(void **state) {
    mcl_runtime *rt = *state;
    mcl_net *net;
    mcl_net_plan *plan;
    mcl_net_tune_report report;
    setenv("MALICL_TUNING", test_path(rt->scope, test_folder(rt->scope), "tuning.txt"), 1);
    assert_ok(tiny_model_load(rt, model, MCL_NET_F32, &net));
    assert_ok(mcl_net_plan_create(net, NULL, &plan));
    assert_ok(mcl_net_tune(plan, &(mcl_net_tune_desc){.seconds = 1e-9}, &report));
    assert_int_equal(report.convolutions, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(layers_share_a_search_only_if_they_share_a_winner)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
