"""What the lit tests and the trials on real projects share."""
