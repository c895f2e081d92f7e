import type { Outcome } from "./outcome.ts";

/** A hash set of outcomes compared by value. `clear` is O(1), and only growth allocates. */
export class OutcomeSet {
  size = 0;
  private slots: (Outcome | undefined)[] = new Array(8).fill(undefined);
  /** A slot is occupied only if its entry here equals `generation`. */
  private generations: number[] = new Array(8).fill(0);
  private generation = 1;

  clear(): void {
    this.size = 0;
    this.generation++;
  }

  has(outcome: Outcome): boolean {
    return this.generations[this.findSlot(outcome)] === this.generation;
  }

  /** Adds `outcome`, and returns false if an equal outcome was already present. */
  add(outcome: Outcome): boolean {
    const slot = this.findSlot(outcome);
    if (this.generations[slot] === this.generation) return false;
    this.slots[slot] = outcome;
    this.generations[slot] = this.generation;
    if (++this.size * 2 > this.slots.length) this.grow();
    return true;
  }

  private findSlot(outcome: Outcome): number {
    const mask = this.slots.length - 1;
    let slot = outcome.hash & mask;
    while (this.generations[slot] === this.generation && !outcome.equals(this.slots[slot])) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private grow(): void {
    const members = this.slots.filter((_, slot) => this.generations[slot] === this.generation);
    this.slots = new Array(this.slots.length * 2).fill(undefined);
    this.generations = new Array(this.slots.length).fill(0);
    this.size = 0;
    for (const member of members) if (member) this.add(member);
  }
}
