import { assert } from "avril:assert";
import { test } from "avril:test";

function isEmail(text: string): boolean {
  return /^([a-z]+[._-]?)+@[a-z]+\.[a-z]+$/.test(text);
}

test("refuses an address without a domain", () => assert(!isEmail(`${"a".repeat(50)}@`)));
