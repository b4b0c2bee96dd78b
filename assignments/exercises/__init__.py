"""One file for each exercise, named for it. Files that start with an underscore hold what several share.

A longer exercise keeps its known mistakes and its alternatives in `_answers/NAME.py`, and imports that file
once `exercise` is defined.
"""
