/** Plays the scenarios on a cluster, and reports each as a test. */
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { count } from '../../fn/testing/suite';
import { Policies } from './policies';
import { Run } from './run';
import { Services } from './services';
import { verdictsOf } from './variants';
import { describe, judge } from './verdict';
import { inParallel, until } from './waiting';

const FOLDER = join(__dirname, '..', 'scenarios');

export const isChosen = (title) => new RegExp(process.env.SCENARIO ?? '').test(title);

/** Each verdict of each scenario that SCENARIO chooses, titled `FILE: SCENARIO [VARIANT]`. */
export async function chosenRuns() {
  const runs = [];
  for (const file of readdirSync(FOLDER).sort()) {
    const { scenarios } = await import(join(FOLDER, file));
    for (const [name, scenario] of Object.entries<object>(scenarios))
      for (const variant of Object.keys(verdictsOf(scenario)))
        runs.push({ title: `${basename(file, '.ts')}: ${name} [${variant}]`, scenario, variant });
  }
  return runs.filter(({ title }) => isChosen(title));
}

export class Player {
  readonly services;
  readonly policies;

  constructor(readonly cluster) {
    this.services = new Services(cluster);
    this.policies = new Policies(cluster, this.services.name);
  }

  /** A test. It is reported as soon as it ends, which uvu cannot do for several at once. */
  async check(title, body) {
    count.declared++;
    const start = Date.now();
    const error = await body().then(
      () => undefined,
      (thrown) => thrown,
    );
    const seconds = Math.round((Date.now() - start) / 1000);
    console.log(`${error ? 'FAIL' : 'ok  '} ${title} (${seconds} s)`);
    if (error) console.log(String(error.message).replace(/^/gm, '     '));
    else count.passed++;
  }

  /** Checks in turn those of a group of functions, by title, that SCENARIO chooses. */
  async checkAll(heading, group) {
    for (const [name, body] of Object.entries(group))
      if (isChosen(`${heading}: ${name}`))
        await this.check(`${heading}: ${name}`, () => body(this.cluster));
  }

  async play(scenario, variant) {
    const run = new Run(this, scenario, variant);
    try {
      await run.play();
      await judge(run);
    } catch (error) {
      error.message += `\n${await describe(run)}`;
      throw error;
    } finally {
      await run.remove();
    }
  }

  /** Runs mostly wait, so several are under way at once. */
  async playAll(runs, width) {
    await inParallel(Number(process.env.WIDTH ?? width), runs, ({ title, scenario, variant }) =>
      this.check(title, () => this.play(scenario, variant)),
    );
  }

  namespacesGone(except = '') {
    const isLeft = ({ metadata: { name } }) =>
      name.startsWith(this.services.name) && name !== except;
    const left = async () =>
      (await this.cluster.api('GET', '/api/v1/namespaces')).items.some(isLeft);
    return until('the namespaces to go', async () => !(await left()), 2000);
  }

  /** Runs `body`, cleans up whatever happens, and ends the process. */
  async session(body) {
    try {
      await body();
    } catch (error) {
      await this.check('the set-up', () => Promise.reject(error));
    }
    await this.cluster.close();
    process.exit();
  }
}
