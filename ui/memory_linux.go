package ui

// #include <malloc.h>
// static void mapLargeBlocks(void) {
// #ifdef __GLIBC__
// 	mallopt(M_MMAP_THRESHOLD, 512 << 10);
// #endif
// }
import "C"

// Left alone, glibc raises this threshold to the largest picture that a codec
// has freed, and then keeps as much in each thread's arena.
func init() { C.mapLargeBlocks() }
