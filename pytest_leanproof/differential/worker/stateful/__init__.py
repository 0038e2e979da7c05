"""Reads a live class, drives its objects, and judges claims about them."""
