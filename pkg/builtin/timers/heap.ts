// A binary min-heap, written with indexing alone because tests replace array methods.

export interface Entry {
  due: number;
  /** Breaks ties, so that equal times fire in the order that they were set. */
  order: number;
  /** The entry's place in the heap, or -1. */
  index: number;
}

export class Heap<T extends Entry> {
  readonly items: T[] = [];

  add(entry: T): void {
    this.#rise(entry, this.items.length);
  }

  remove(entry: T): void {
    const { items } = this;
    const moved = items[items.length - 1];
    const at = entry.index;
    items.length--;
    entry.index = -1;
    if (moved !== entry) this.#rise(moved, this.#sink(at));
  }

  /** Moves the hole at `at` down to a leaf. */
  #sink(at: number): number {
    const { items } = this;
    for (let child = 2 * at + 1; child < items.length; child = 2 * at + 1) {
      if (child + 1 < items.length && before(items[child + 1], items[child])) child++;
      this.#place(items[child], at);
      at = child;
    }
    return at;
  }

  #rise(entry: T, at: number): void {
    for (let parent = (at - 1) >> 1; at > 0 && before(entry, this.items[parent]); parent = (at - 1) >> 1) {
      this.#place(this.items[parent], at);
      at = parent;
    }
    this.#place(entry, at);
  }

  #place(entry: T, at: number): void {
    this.items[at] = entry;
    entry.index = at;
  }
}

function before(a: Entry, b: Entry): boolean {
  return a.due < b.due || (a.due === b.due && a.order < b.order);
}
