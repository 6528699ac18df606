/** An amount in cents, so that sums are exact. */
export type Cents = number;

export function format(amount: Cents): string {
  return `$${(amount / 100).toFixed(2)}`;
}
