"""Users' files, read into rows and written back with answers. Nothing here needs torch.

`corpus` is the way in, and `writing` the way out. They choose among the formats that `catalog`
lists, each of which is a module in the folder for its kind.
"""
