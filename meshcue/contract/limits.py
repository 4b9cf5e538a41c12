"""Every stated limit."""

MIB = 1 << 20
GIB = 1 << 30

FILE_BYTES = GIB
UNPACKED_BYTES = 4 * GIB
FILES = 20
SIDECARS = 2_000
STORED_TRIANGLES = 10_000_000
DRAWN_TRIANGLES = 50_000_000
PARTS = 50_000
NESTING = 64
TEXTURE_SIDE = 16_384
TEXTURE_BYTES = 2 * GIB
PAGE_TEXTURE_BYTES = 384 * MIB
NOTE_CHARACTERS = 4_000
NAME_CHARACTERS = 120
REQUEST_BYTES = 16 * MIB

# A call answers within 45 s; waiting stops early enough to leave time for the answer.
WAIT_SECONDS = 40

# For one caller. A laptop's agents all share one token, and stay far below these.
AT_ONCE = {"uploads": 64, "jobs": 200, "sockets": 500, "waits": 500}
# Docker kills a container 10 s after asking it to stop.
DRAIN_SECONDS = 8
LOG_BYTES = 5 * MIB
