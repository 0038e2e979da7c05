"""The process that imports the project and runs its code."""
