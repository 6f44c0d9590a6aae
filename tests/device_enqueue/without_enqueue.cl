/* Mesa has no device-side enqueue. Put before cases.cl, this takes those calls and their types out,
 * so that its Mali compiler can check the code around them. */
#define queue_t int
#define clk_event_t int
#define get_default_queue() 0
#define get_kernel_work_group_size(block) 1U
#define enqueue_kernel(...) 0
#define enqueue_marker(...) 0
#define create_user_event() 0
#define is_valid_event(event) true
#define release_event(event) 0
