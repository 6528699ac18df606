import { assertEquals, assertRejects } from "avril:assert";
import { test } from "avril:test";
import { Cart } from "../src/cart.ts";
import { checkout } from "../src/checkout.ts";

const cart = new Cart().add("kettle");

test("tries again when the provider fails once", async () => {
  let calls = 0;
  const receipt = await checkout(cart, async () => {
    if (++calls === 1) throw new Error("503");
    return "R-17";
  });
  assertEquals(receipt, "Paid $59.00, receipt R-17");
});

test({
  name: "gives up after three attempts",
  timeout: 1000,
  async fn() {
    await assertRejects(() => checkout(cart, () => Promise.reject(new Error("declined"))), Error, "failed 3 times");
  },
});

test.ignore("refunds");
