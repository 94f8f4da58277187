"""Random code, and what the definitions of the metrics say of it.

This shares nothing with gbt. It follows the definitions word for word, however
slow that is, so that tests can take their expected values from it.
"""
