/**
 * What the reviewer has said, kept in the browser under the sheet's stamp.
 *
 * Each item has an entry of its own, read afresh before every change, so two tabs cannot undo each
 * other's work. What the browser refuses to keep stays in memory.
 */
class Store {
  #prefix;
  #onRefusal;
  #unsaved = new Map();

  constructor(stamp, { onRefusal, onChangeElsewhere }) {
    this.#prefix = `${stamp}/`;
    this.#onRefusal = onRefusal;
    addEventListener("storage", ({ key }) => {
      if (key === null || key.startsWith(`${this.#prefix}item/`)) onChangeElsewhere();
    });
  }

  get hasUnsaved() {
    return this.#unsaved.size > 0;
  }

  get(name) {
    if (this.#unsaved.has(name)) return this.#unsaved.get(name);
    try {
      return JSON.parse(localStorage.getItem(this.#prefix + name));
    } catch {
      return null;
    }
  }

  set(name, value) {
    try {
      localStorage.setItem(this.#prefix + name, JSON.stringify(value));
      this.#unsaved.delete(name);
    } catch {
      this.#unsaved.set(name, value);
      this.#onRefusal();
    }
  }

  /** An item's answers by column: each criterion, `disposition`, `ticket` and `note`. */
  answers(item) {
    return new Map(this.get(`item/${item.code}`));
  }

  setAnswers(item, answers) {
    this.set(`item/${item.code}`, [...answers]);
    this.set("changed", true);
  }
}
