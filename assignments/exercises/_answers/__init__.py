"""The known mistakes and the alternatives of the longer exercises, each in a file named for its exercise."""
