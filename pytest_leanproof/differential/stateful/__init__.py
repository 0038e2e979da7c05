"""A class is tested as one function: from constructor arguments and calls, to a trace."""
