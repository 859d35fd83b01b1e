"""The loops that run for every character, compiled by Cython. They do no I/O and hold no policy.

Each `.py` here is Python that only runs compiled. A `.pxd` beside it declares what the other modules call
without Python's overhead. An index out of range raises IndexError, except inside a row of the edge network.
"""
