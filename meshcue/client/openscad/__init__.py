"""Compiling OpenSCAD code on the client's computer. The server never runs anyone's code."""
