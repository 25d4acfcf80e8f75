# An entrant does not know whether the incumbent is tough, as it is with probability p. A soft one pays to fight.
players: [Entrant, Incumbent]
tree:
  chance: {tough: p, soft: 1 - p}
  moves:
    tough:
      player: Entrant
      infoset: unsure
      moves: {Out: [0, 2], In: [-1, 1]}
    soft:
      player: Entrant
      infoset: unsure
      moves:
        Out: [0, 2]
        In: {player: Incumbent, moves: {Fight: [-1, -cost], Share: [1, 1]}}
