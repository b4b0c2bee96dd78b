"""How a handout gets into a student's folder. start.py runs this there, so it uses only the standard library.

Unzipping replaces whatever is in its way, so a handout's zip has no path at which an earlier one let a
student work. It has its lectures and assignments in originals/DATE, and they are copied from there.
"""
