version: 1
initial: Off
states:
  Off: [Off]
  Eco: [Eco]
  Boost: [Boost]
transitions:
  - {from: Off, to: Eco}
  - {from: Eco, to: [Off, Boost]}
  - {from: Boost, to: Off}
