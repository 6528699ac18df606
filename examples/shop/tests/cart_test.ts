import { assertEquals, assertThrows } from "avril:assert";
import { test } from "avril:test";
import { Cart, Shipping } from "../src/cart.ts";

test("adds up its lines", () => {
  assertEquals(new Cart().add("coffee", 2).add("filter").subtotal, 4120);
});

test("refuses a quantity that is not whole", () => {
  assertThrows(() => new Cart().add("coffee", 0.5), RangeError);
});

test("shipping", async (t) => {
  await t.step("is charged on a small order", () => assertEquals(new Cart().add("filter").total, 919));
  await t.step("is free from $50", () => assertEquals(new Cart().add("kettle").total, 5900));
  await t.step("is never free by express", () => assertEquals(new Cart(Shipping.Express).add("kettle").total, 7199));
});
