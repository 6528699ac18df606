import type { Cart } from "./cart.ts";
import { type Cents, format } from "./money.ts";

export type Charge = (amount: Cents) => Promise<string>;

/** Charges for the cart, trying again after a short wait when the provider fails. */
export async function checkout(cart: Cart, charge: Charge, attempts = 3): Promise<string> {
  for (let attempt = 1; ; attempt++) {
    try {
      return `Paid ${format(cart.total)}, receipt ${await charge(cart.total)}`;
    } catch (cause) {
      if (attempt === attempts) throw new Error(`payment failed ${attempts} times`, { cause });
      await new Promise((resolve) => setTimeout(resolve, 2 ** attempt));
    }
  }
}
