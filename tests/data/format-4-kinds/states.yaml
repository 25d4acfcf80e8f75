discount: d
start: open
states:
  open:
    simultaneous:
      Wait: {Left: {goto: open, reward: 1}, Right: 0}
      Stop: {Left: 0, Right: 1}
