/* Gives an event to a call that has nothing to compute. A marker would do, but on an out-of-order
 * queue a marker can wait for commands that have nothing to do with the call. */
kernel void nothing(void) {}
