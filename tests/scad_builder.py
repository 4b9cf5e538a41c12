"""OpenSCAD designs, and the folders that hold them."""

BOX = """\
/* [Size] */
// Outer width
width = 60; // [30:5:120]
depth = 40; // [20:100]
height = 20;
wall = 2; // 0.5

/* [Screws] */
screw = 3.4; // [3.4:M3, 4.5:M4, 5.5:M5]
inset = 8;

/* [Hidden] */
$fn = 24;

difference() {
    cube([width, depth, height]);
    translate([wall, wall, wall]) cube([width - 2 * wall, depth - 2 * wall, height]);
    for (x = [inset, width - inset], y = [inset, depth - inset])
        translate([x, y, -1]) cylinder(d = screw, h = wall + 2);
}
"""
BLOCK = 'width = 10; // [1:50]\nlabel = "a";\ncube([width, 2, 3]);\n'
ENDLESS = "for (a = [0:9000], b = [0:9000], c = [0:9000]) if (a < 0) cube(1);\n"


def write(folder, files):
    """The path of the first."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / next(iter(files))
