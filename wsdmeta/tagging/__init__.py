"""Tag a corpus into a file or a folder, on this machine or on Ray."""
