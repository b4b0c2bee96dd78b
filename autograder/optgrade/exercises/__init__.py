"""Exercises as their authors define them, and the suites of cases that are built from them."""
