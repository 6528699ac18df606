import catalog from "./catalog.json";
import type { Cents } from "./money.ts";

export type Sku = keyof typeof catalog;

export enum Shipping {
  Standard = 499,
  Express = 1299,
}

const freeShippingFrom: Cents = 5000;

export class Cart {
  readonly #quantities = new Map<Sku, number>();

  constructor(readonly shipping: Shipping = Shipping.Standard) {}

  add(sku: Sku, quantity = 1): this {
    if (!Number.isInteger(quantity) || quantity < 1) throw new RangeError(`cannot add ${quantity} of ${sku}`);
    this.#quantities.set(sku, (this.#quantities.get(sku) ?? 0) + quantity);
    return this;
  }

  get subtotal(): Cents {
    return [...this.#quantities].reduce((sum, [sku, quantity]) => sum + catalog[sku].price * quantity, 0);
  }

  get total(): Cents {
    const free = this.shipping === Shipping.Standard && this.subtotal >= freeShippingFrom;
    return this.subtotal + (free ? 0 : this.shipping);
  }
}
