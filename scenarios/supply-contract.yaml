version: 1
name: supply-contract
description: A factory buys a year's packaging from a supplier, and each side knows what a deal is worth in euros.

attributes:
  price: { min: 80, max: 140, description: Euros for each pallet. }
  pallets: { min: 1000, max: 5000, step: 500 }
  payment days: { min: 15, max: 90, step: 15 }
  support: [none, office hours, around the clock]
  free shipping: boolean

parties:
  factory:
    description: You need 3000 pallets, and can store more at a cost. Your current contract is for 115 euros a pallet.
    utility: >
      pallets * (130 - price) - 25 * max(pallets - 3000, 0)
      + pallets * price * 8% * payment days / 365
      + support + 3 * pallets * free shipping
    values:
      support: { none: 0, office hours: 4000, around the clock: 6000 }
    unit: EUR
    walk-away: { price: 115, pallets: 3000, payment days: 30, support: none, free shipping: false }
  supplier:
    description: A pallet costs you 85 euros, or 78 in a run of 4000 or more.
    utility: >
      pallets * (price - if(pallets >= 4000, 78, 85))
      - pallets * price * 5% * payment days / 365
      - support - 4 * pallets * free shipping
    values:
      support: { none: 0, office hours: 1500, around the clock: 9000 }
    unit: EUR
    walk-away: 30000
