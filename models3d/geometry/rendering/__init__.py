"""Pictures on the CPU. `sheet.draw_sheet` is the way in, and `surfaces.buffers_of` gives what lies under each pixel."""
