/* The other name under which TAU's users include it. */
#include <TAU.h>
