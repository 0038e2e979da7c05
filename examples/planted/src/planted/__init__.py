"""PLANTED BUGS: wrong on purpose, to show what the gate finds. Do not copy this code."""
