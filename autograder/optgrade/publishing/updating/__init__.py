"""Bring a newer starter into an edited course.

Each file has three versions: the base, which is the starter's as the course last took it; the instructor's;
and the starter's now. `planning` decides what becomes of each, and writes nothing. `applying` writes.
"""
