/** Slow work under one game's rules. It is done on a second thread, and kept for next time. */

import { Refusal } from "./words.js";

/** @import { Book, Game, PageData } from "./types" */
/** @typedef {{ result?: any, refusal?: string, share?: number, worker?: Worker }} Job */

const STORE = "solutions";
const MOST_KEPT = 12;
const FAILED = "This browser could not work it out; a newer one can.";

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function answerTo(request) {
  return new Promise((onsuccess, onerror) => {
    Object.assign(request, { onsuccess: () => onsuccess(request.result), onerror });
  });
}

/** Where storage is blocked or full, the work is simply done again.
 * @template T @param {(store: IDBObjectStore) => Promise<T>} use */
async function withStore(use) {
  try {
    const opening = indexedDB.open("simfarkle");
    opening.onupgradeneeded = () =>
      opening.result.createObjectStore(STORE).createIndex("time", "time");
    const database = await answerTo(opening);
    return await use(database.transaction(STORE, "readwrite").objectStore(STORE));
  } catch {
    return undefined;
  }
}

/** @param {string} key @param {unknown} result */
function keep(key, result) {
  return withStore(async (store) => {
    await answerTo(store.put({ time: Date.now(), result }, key));
    const oldestFirst = await answerTo(store.index("time").getAllKeys());
    for (const old of oldestFirst.slice(0, -MOST_KEPT)) store.delete(old);
  });
}

/** What the page's own script does when it runs as a worker. @param {Game} game */
export function serve({ solvers = {} }) {
  addEventListener("message", ({ data: { task, book, input } }) => {
    let told = 0;
    /** @param {number} share */
    function report(share) {
      if (share < told + 0.01) return;
      told = share;
      postMessage({ share });
    }
    try {
      postMessage({ result: solvers[task](book, input, report) });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      postMessage({ refusal: error.message });
    }
  });
}

let scriptAddress = "";

function newWorker() {
  const script = document.getElementById("script")?.textContent ?? "";
  scriptAddress ||= URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  return new Worker(scriptAddress);
}

/** A result is undefined until it is ready, and asking for it starts the work. */
export class Solutions {
  /** @type {Map<string, Job>} */
  #jobs = new Map();
  #isClosed = false;

  /** @param {Book} book @param {PageData} data @param {Record<string, unknown>} solved By task.
   * @param {() => void} onchange */
  constructor(book, data, solved, onchange) {
    this.book = book;
    this.prefix = `${data.schema.game} ${data.version} ${book.playId}`;
    this.onchange = onchange;
    for (const [task, result] of Object.entries(solved)) this.#jobs.set(task, { result });
  }

  /** Of a task that has one answer under these rules. @param {string} task @param {unknown} [input] */
  kept(task, input) {
    return this.#resultOf(task, async (job) => {
      const key = `${this.prefix} ${task}`;
      const stored = await withStore((store) => answerTo(store.get(key)));
      Object.assign(job, stored ?? (await this.#solve(job, task, input)));
      if (job.result) await keep(key, job.result);
    });
  }

  /** Of one that is about the game as it stands. @param {string} task @param {unknown} input */
  passing(task, input) {
    return this.#resultOf(`${task} ${JSON.stringify(input)}`, async (job) => {
      Object.assign(job, await this.#solve(job, task, input));
    });
  }

  /** Why it will not be solved; or why any will not. @param {string} [task] */
  refusal(task) {
    const jobs = task ? [this.#jobs.get(task)] : [...this.#jobs.values()];
    return jobs.find((job) => job?.refusal)?.refusal ?? "";
  }

  /** The share that is done of the work in hand; null if there is none. */
  get progress() {
    return [...this.#jobs.values()].find((job) => job.share !== undefined)?.share ?? null;
  }

  close() {
    this.#isClosed = true;
    for (const job of this.#jobs.values()) job.worker?.terminate();
  }

  /** @param {string} key @param {(job: Job) => Promise<void>} work */
  #resultOf(key, work) {
    if (!this.#jobs.has(key)) {
      /** @type {Job} */
      const job = { share: 0 };
      this.#jobs.set(key, job);
      work(job)
        .catch(() => Object.assign(job, { refusal: FAILED }))
        .then(() => {
          job.worker?.terminate();
          job.share = undefined;
          this.onchange();
        });
    }
    return this.#jobs.get(key)?.result;
  }

  /** @param {Job} job @param {string} task @param {unknown} input @returns {Promise<Job>} */
  #solve(job, task, input) {
    return new Promise((done, onerror) => {
      if (this.#isClosed) return;
      job.worker = Object.assign(newWorker(), { onerror });
      job.worker.onmessage = ({ data }) => {
        if (data.share === undefined) return done(data);
        job.share = data.share;
        this.onchange();
      };
      job.worker.postMessage({ task, book: this.book, input });
    });
  }
}
