# Writes the hash of the file INPUT to OUTPUT as a string literal.
file(SHA256 "${INPUT}" hash)
file(WRITE "${OUTPUT}" "\"${hash}\"\n")
