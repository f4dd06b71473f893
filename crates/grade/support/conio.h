/* For programs from DOS and Windows, which clear the screen and wait for a key. */
#ifndef QUEENS_CONIO_H
#define QUEENS_CONIO_H

static __inline__ void clrscr(void) {}
static __inline__ int getch(void) { return '\r'; }
static __inline__ int _getch(void) { return '\r'; }

#endif
