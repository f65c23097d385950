"""What a position tells: its sea, its distance from ports and land, its clock and its sun.

Functions take arrays of valid latitudes and longitudes, in degrees; `on_globe` picks those out.
"""
