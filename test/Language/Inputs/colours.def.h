COLOUR(1) // COUNTS: then started=1; then started=0
COLOUR(11) // COUNTS: then started=1; then started=0
