scenario: used-car
opponents: linear
rounds: 4
episodes: 10
sessions: 1
sweep:
  algorithm: [q-learning, sarsa]
