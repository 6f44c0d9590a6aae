/* The header of a YUV4MPEG2 stream, which is one line of text. Each frame follows it as a line that
 * starts with FRAME, and then the planes without padding. */
#ifndef Y4M_H
#define Y4M_H

#include <malicl/frame.h>

#define Y4M_MAGIC "YUV4MPEG2 "

/* Reads the size, format, siting and range from the tags that follow the magic. It overwrites the
 * spaces in `tags`. */
cl_int y4m_parse_header(char *tags, mcl_frame_desc *frame);

#endif
