"""The solution file: an archive, its header, and the checks on what it holds."""
