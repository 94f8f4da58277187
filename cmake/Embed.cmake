# Writes the text of the file INPUT to OUTPUT as a raw string literal.
file(READ "${INPUT}" text)
file(WRITE "${OUTPUT}" "R\"embedded(${text})embedded\"\n")
