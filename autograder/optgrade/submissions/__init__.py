"""What a student handed in: finding the notebook, and rebuilding it on the released one."""
