"""Small functions whose promises are proved."""
