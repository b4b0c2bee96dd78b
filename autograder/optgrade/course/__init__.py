"""A course on disk: its folders, settings, notebooks and archives."""
