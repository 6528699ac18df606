import { assertEquals } from "avril:assert";
import { test } from "avril:test";
import { scan } from "./lexer.ts";

test("counts words", () => assertEquals(scan("hello world"), 2));
