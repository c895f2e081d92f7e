export type Value = string | number | boolean;

/** The JSON form of an outcome: attribute names to values. */
export type NegotiationObject = Readonly<Record<string, Value>>;

interface BaseAttribute {
  readonly name: string;
  /** @defaultValue true */
  readonly modifiable?: boolean;
  /** The fixed value in every offer. Required if `modifiable` is false, and forbidden otherwise. */
  readonly value?: Value;
  /** Whether an offer may omit the attribute; a later ModifReq may add it. @defaultValue false */
  readonly optional?: boolean;
}

export interface ChoiceAttribute extends BaseAttribute {
  readonly type: "choice";
  readonly choices: readonly string[];
}

export interface BooleanAttribute extends BaseAttribute {
  readonly type: "boolean";
}

export interface NumberAttribute extends BaseAttribute {
  readonly type: "integer" | "real";
  /** Both bounds are inclusive. */
  readonly min: number;
  readonly max: number;
  /** Allows only `min`, `min + step` and so on. @defaultValue 1 for an integer; any value for a real */
  readonly step?: number;
}

/** One aspect of a deal, such as its price or its delivery terms. */
export type Attribute = ChoiceAttribute | BooleanAttribute | NumberAttribute;
