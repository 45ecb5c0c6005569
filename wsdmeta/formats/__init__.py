"""Users' files, read into rows and written back with answers. Nothing here needs torch.

Each module in `builtin` is one format, described by a `Format` record (see `format.py`).
`reading` and `writing` choose among those records; the other modules are what formats share.
"""
