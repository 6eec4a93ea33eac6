"""Runs cases through the product on a scratch home, and judges the path and the answer."""
