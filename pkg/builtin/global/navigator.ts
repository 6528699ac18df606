import { machine } from "ops:global";
import { defineInterface, internal, refuseGuests } from "../dom/interface.ts";

export class Navigator {
  constructor(key: unknown = undefined) {
    refuseGuests(key);
  }

  get userAgent(): string {
    return "avril";
  }
  get hardwareConcurrency(): number {
    return machine().cores;
  }
  get platform(): string {
    return machine().platform;
  }
  get language(): string {
    return "en-US";
  }
  get languages(): readonly string[] {
    return Object.freeze([this.language]);
  }
}

defineInterface(Navigator, "Navigator");

export const navigator = new Navigator(internal);
