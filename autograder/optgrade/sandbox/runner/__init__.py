"""The code that runs inside the sandbox. It is copied there by itself, so it imports nothing of optgrade."""
