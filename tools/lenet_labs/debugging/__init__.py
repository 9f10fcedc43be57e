"""`./lab debug`. A first run shows where to stop (survey.py), and gdb then goes there (in_gdb/)."""
