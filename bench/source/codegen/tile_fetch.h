/* Writes the declarations of a team's tiles, and the code that fills them. */
#ifndef TILE_FETCH_H
#define TILE_FETCH_H

#include "source/codegen/printer.h"

void declare_tiles(Printer *printer);

/* Fetches the tiles of one slice of the long loop `sliced`; or, if that is null, the tiles that
 * have no such loop. Returns whether there are any. */
bool write_tile_fetch(Printer *printer, const Loop *sliced);

#endif
