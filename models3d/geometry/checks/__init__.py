"""The quality gate's checks on geometry: one file a check, in a folder for each family. `registry` finds them."""
