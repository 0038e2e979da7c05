"""Classes as Lean: a state and a step for the model, and statements about its traces."""
