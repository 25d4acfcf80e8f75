# A random game on which Newton's method crawls from either side.
discount: 0.999999
start: 0
states:
  0: {simultaneous: {0: {0: -1, 1: {goto: 1}}, 1: {0: {goto: 2}, 1: {goto: 3}}}}
  1: {simultaneous: {0: {0: {goto: 4}, 1: {chance: {a: 1/2, b: 1/2}, moves: {a: {goto: 1}, b: {goto: 5}}}}, 1: {0: {goto: 3}, 1: 0}}}
  2: {simultaneous: {0: {0: {goto: 6}, 1: {goto: 7}, 2: {goto: 8}}, 1: {0: 2, 1: {goto: 9}, 2: -2}}}
  3: {simultaneous: {0: {0: {chance: {a: 1/1000, b: 999/1000}, moves: {a: {goto: 10}, b: {goto: 11}}}, 1: {chance: {a: 1/1000, b: 999/1000}, moves: {a: {goto: 7}, b: {goto: 12}}}}, 1: {0: {chance: {a: 1/2, b: 1/2}, moves: {a: {goto: 13}, b: {goto: 5}}}, 1: {goto: 0}}, 2: {0: {goto: 14}, 1: 2000000000}}}
  4: {simultaneous: {0: {0: {goto: 12}, 1: {goto: 9}}, 1: {0: {goto: 15}, 1: {chance: {a: 1/1000, b: 999/1000}, moves: {a: {goto: 16}, b: {goto: 17}}}}, 2: {0: -2000000000, 1: {chance: {a: 1/1000, b: 999/1000}, moves: {a: {goto: 1}, b: {goto: 5}}}}}}
  5: {simultaneous: {0: {0: {chance: {a: 1/2, b: 1/2}, moves: {a: {goto: 18}, b: {goto: 5}}}, 1: {goto: 19}, 2: 2000000000}, 1: {0: {goto: 20}, 1: {goto: 21}, 2: {goto: 22}}, 2: {0: {chance: {a: 1/2, b: 1/2}, moves: {a: {goto: 1}, b: 0}}, 1: 0, 2: {chance: {a: 1/1000, b: 999/1000}, moves: {a: {goto: 13}, b: {goto: 23}}}}}}
  6: {simultaneous: {0: {0: {chance: {a: 1/1000, b: 999/1000}, moves: {a: {goto: 14}, b: {goto: 6}}}, 1: {goto: 8}}, 1: {0: {chance: {a: 1/1000, b: 999/1000}, moves: {a: {goto: 18}, b: {goto: 6}}}, 1: {chance: {a: 1/1000, b: 999/1000}, moves: {a: {goto: 17}, b: {goto: 24}}}}, 2: {0: {goto: 25}, 1: {goto: 11}}}}
  7: {simultaneous: {0: {0: {goto: 11}, 1: {chance: {a: 1/1000, b: 999/1000}, moves: {a: {goto: 1}, b: {goto: 13}}}}, 1: {0: {goto: 22}, 1: {goto: 2}}}}
  8: {simultaneous: {0: {0: 2000000000}, 1: {0: {goto: 26}}}}
  9: {simultaneous: {0: {0: 2000000000}, 1: {0: 2}}}
  10: {simultaneous: {0: {0: {goto: 0}, 1: {goto: 14}, 2: {chance: {a: 1/1000, b: 999/1000}, moves: {a: {goto: 22}, b: {goto: 22}}}}}}
  11: {simultaneous: {0: {0: {goto: 23}, 1: {chance: {a: 1/1000, b: 999/1000}, moves: {a: {goto: 16}, b: {goto: 2}}}, 2: {goto: 25}}, 1: {0: {goto: 7}, 1: {chance: {a: 1/2, b: 1/2}, moves: {a: {goto: 3}, b: {goto: 13}}}, 2: {goto: 7}}, 2: {0: 1, 1: {goto: 14}, 2: {goto: 6}}}}
  12: {simultaneous: {0: {0: {goto: 9}, 1: {goto: 15}, 2: {chance: {a: 1/1000, b: 999/1000}, moves: {a: {goto: 20}, b: {goto: 14}}}}, 1: {0: {goto: 13}, 1: 0, 2: {goto: 21}}, 2: {0: {goto: 17}, 1: {goto: 6}, 2: {goto: 27}}}}
  13: {simultaneous: {0: {0: {goto: 28}, 1: 1}, 1: {0: {goto: 20}, 1: {chance: {a: 1/2, b: 1/2}, moves: {a: {goto: 18}, b: 0}}}}}
  14: {simultaneous: {0: {0: {goto: 23}, 1: -1000000000, 2: -2}, 1: {0: {goto: 12}, 1: {goto: 4}, 2: {goto: 15}}}}
  15: {simultaneous: {0: {0: {goto: 14}, 1: {chance: {a: 1/2, b: 1/2}, moves: {a: {goto: 14}, b: {goto: 18}}}}}}
  16: {simultaneous: {0: {0: {goto: 10}, 1: {chance: {a: 1/2, b: 1/2}, moves: {a: {goto: 18}, b: {goto: 18}}}}}}
  17: {simultaneous: {0: {0: {goto: 22}}}}
  18: {simultaneous: {0: {0: {goto: 19}, 1: {goto: 5}}, 1: {0: {goto: 7}, 1: {goto: 26}}}}
  19: {simultaneous: {0: {0: {goto: 6}, 1: {goto: 11}, 2: {goto: 8}}, 1: {0: {chance: {a: 1/1000, b: 999/1000}, moves: {a: {goto: 9}, b: -2000000000}}, 1: {goto: 21}, 2: -1}}}
  20: {simultaneous: {0: {0: {goto: 7}, 1: 0}}}
  21: {simultaneous: {0: {0: {chance: {a: 1/1000, b: 999/1000}, moves: {a: {goto: 7}, b: {goto: 9}}}, 1: -1, 2: {goto: 15}}, 1: {0: {goto: 5}, 1: {chance: {a: 1/1000, b: 999/1000}, moves: {a: {goto: 8}, b: {goto: 1}}}, 2: 2}, 2: {0: {chance: {a: 1/2, b: 1/2}, moves: {a: {goto: 25}, b: {goto: 26}}}, 1: {goto: 16}, 2: {chance: {a: 1/1000, b: 999/1000}, moves: {a: {goto: 14}, b: {goto: 12}}}}}}
  22: {simultaneous: {0: {0: {goto: 14}, 1: {chance: {a: 1/1000, b: 999/1000}, moves: {a: {goto: 1}, b: {goto: 28}}}}, 1: {0: {goto: 29}, 1: {chance: {a: 1/1000, b: 999/1000}, moves: {a: {goto: 28}, b: {goto: 4}}}}, 2: {0: {goto: 17}, 1: {goto: 11}}}}
  23: {simultaneous: {0: {0: {goto: 13}, 1: {chance: {a: 1/2, b: 1/2}, moves: {a: {goto: 23}, b: {goto: 14}}}, 2: {goto: 28}}, 1: {0: {chance: {a: 1/2, b: 1/2}, moves: {a: {goto: 15}, b: {goto: 7}}}, 1: {goto: 20}, 2: {chance: {a: 1/2, b: 1/2}, moves: {a: -1000000000, b: 0}}}}}
  24: {simultaneous: {0: {0: {goto: 28}}, 1: {0: {goto: 11}}, 2: {0: {goto: 1}}}}
  25: {simultaneous: {0: {0: 0, 1: {chance: {a: 1/2, b: 1/2}, moves: {a: 0, b: {goto: 19}}}}, 1: {0: {goto: 22}, 1: -1000000000}}}
  26: {simultaneous: {0: {0: {goto: 12}, 1: {goto: 25}, 2: {goto: 15}}, 1: {0: {chance: {a: 1/2, b: 1/2}, moves: {a: {goto: 2}, b: {goto: 10}}}, 1: {goto: 24}, 2: {goto: 23}}}}
  27: {simultaneous: {0: {0: {goto: 3}, 1: -2}, 1: {0: {goto: 29}, 1: {goto: 19}}}}
  28: {simultaneous: {0: {0: {chance: {a: 1/2, b: 1/2}, moves: {a: {goto: 10}, b: {goto: 27}}}, 1: {goto: 27}, 2: {chance: {a: 1/1000, b: 999/1000}, moves: {a: {goto: 8}, b: {goto: 2}}}}, 1: {0: {goto: 12}, 1: {goto: 2}, 2: 0}}}
  29: {simultaneous: {0: {0: {chance: {a: 1/1000, b: 999/1000}, moves: {a: {goto: 25}, b: 0}}, 1: {chance: {a: 1/1000, b: 999/1000}, moves: {a: -1, b: {goto: 22}}}}}}
