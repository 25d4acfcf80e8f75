"""Game files: Gambit's .nfg and .efg, YAML, and the tables of payoffs or plays in `tables`.

`game_files` opens or saves a file in any of these formats. `sniffing` tells them apart by their content.
"""
