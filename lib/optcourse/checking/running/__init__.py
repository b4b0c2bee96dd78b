"""Run a notebook afresh in another process, and judge its answers. The grader and the final check share this.

The judge's side is `scoring`, `student` and `clock`. The notebook's side is `session` and what it imports.
`link` and `messages` are the line between them.
"""
