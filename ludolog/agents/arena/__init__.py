"""Agents that play, talk and negotiate (Hua et al. 2024). `ludolog.evaluate.arena` runs and scores them.

A referee owns the rules and hands each agent only its own view:

- `play_referee.Referee` plays any `Game` between `Player`s: `play_exact`, `play_model` (advised or not by
  `play_workflow`), a Prolog strategy from `strategies`, or a `person`. `matches` repeats a matrix game.
- `deal_referee.negotiate` runs Deal or No Deal between `Negotiator`s: `deal_workflow`, `deal_raw`,
  or a `person`.
"""
