/* No dma_buf can be had here, so the linker sends the library's ioctl to this file. */
#include "test_support.h"

#include <errno.h>
#include <linux/dma-buf.h>
#include <sys/ioctl.h>

static uint64_t last_flags;

int __wrap_ioctl(int descriptor, unsigned long request, const struct dma_buf_sync *sync);
int __wrap_ioctl(int descriptor, unsigned long request, const struct dma_buf_sync *sync) {
    assert_true(descriptor == 7 && request == DMA_BUF_IOCTL_SYNC);
    last_flags = sync->flags;
    errno = mock_type(int);
    return errno ? -1 : 0;
}

static void an_access_is_bracketed_with_its_direction(void **state) {
    (void)state;
    will_return_count(__wrap_ioctl, 0, 3);
    assert_ok(mcl_dma_buf_begin_cpu_access(7, CL_MAP_READ));
    assert_int_equal(last_flags, DMA_BUF_SYNC_START | DMA_BUF_SYNC_READ);
    assert_ok(mcl_dma_buf_end_cpu_access(7, CL_MAP_WRITE));
    assert_int_equal(last_flags, DMA_BUF_SYNC_END | DMA_BUF_SYNC_WRITE);
    assert_ok(mcl_dma_buf_end_cpu_access(7, CL_MAP_READ | CL_MAP_WRITE));
    assert_int_equal(last_flags, DMA_BUF_SYNC_END | DMA_BUF_SYNC_RW);
    assert_fails(mcl_dma_buf_begin_cpu_access(7, 0), CL_INVALID_VALUE, "read or write");
}

static void an_interrupted_sync_is_repeated_and_a_failed_one_is_told(void **state) {
    (void)state;
    will_return(__wrap_ioctl, EINTR);
    will_return(__wrap_ioctl, EAGAIN);
    will_return(__wrap_ioctl, EIO);
    assert_fails(mcl_dma_buf_begin_cpu_access(7, CL_MAP_READ), MCL_ERROR_IO, "Input/output");
    will_return(__wrap_ioctl, ENOTTY);
    assert_ok(mcl_dma_buf_begin_cpu_access(7, CL_MAP_READ));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_access_is_bracketed_with_its_direction),
        cmocka_unit_test(an_interrupted_sync_is_repeated_and_a_failed_one_is_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
