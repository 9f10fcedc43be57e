"""What runs inside gdb, on gdb's own Python."""
