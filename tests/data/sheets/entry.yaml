title: Market entry
players: [Entrant, Incumbent]
tree:
  player: Entrant
  moves:
    Out: [0, 2]
    In: {player: Incumbent, moves: {Fight: [-1, -1], Share: [1, 1]}}
