/** Sweeps that earlier releases hydrated, under the policy. */
import { execFileSync } from 'node:child_process';
import { basename } from 'node:path';
import { katibConfig } from '../../fn/testing/builders';
import { readAll, toYaml } from '../../fn/testing/second-reader';
import { isChosen } from '../player/play';
import {
  CLASSIC,
  EARLY_STOPPING,
  experiment,
  METRIC,
  RATE,
  SUCCEEDS,
  TRAIN,
} from '../player/scenario';

export const RELEASES = 'releases';
const EXECUTABLES = process.env.KATIB_HYDRATE_RELEASES?.split(',') ?? [];

const TWO_STEPS = { command: ['sh', '-c', `echo warm-up accuracy=0.99; ${TRAIN} ${RATE}`] };
const STOPS = {
  experiment: experiment({ spec: { ...EARLY_STOPPING, maxTrialCount: 2 } }),
  training: `if [ "$attempt" = 1 ]; then echo ${METRIC}; exit; fi
    echo accuracy=0.125; echo accuracy=0.25; exec sleep 3600`,
};
const IS_STOPPED = { trial: 'Succeeded, EarlyStopped', metrics: { accuracy: '0.125..0.25' } };
const CLASSIC_IN_PLACE = { metadata: CLASSIC, pod: { restartPolicy: 'OnFailure' } };

/** A title, the settings of that release, the scenario, its verdict, and where a version's differs. */
const SWEEPS = [
  ...['native', 'container', 'webhook'].flatMap((mode) => {
    const verdict = { ...SUCCEEDS, collector: mode === 'webhook' ? 'policy' : mode };
    const settings = [`collector.mode=${mode}`];
    return [
      [`collector ${mode}`, settings, { experiment: experiment() }, verdict],
      [
        `collector ${mode}, and a classic proxy under OnFailure`,
        [...settings, 'istio.mode=wrap'],
        { experiment: experiment(CLASSIC_IN_PLACE) },
        verdict,
      ],
    ];
  }),
  ['early stopping', [], STOPS, IS_STOPPED],
  [
    'early stopping under OnFailure',
    [],
    {
      ...STOPS,
      experiment: experiment({
        pod: { restartPolicy: 'OnFailure' },
        spec: { ...EARLY_STOPPING, maxTrialCount: 2 },
      }),
    },
    IS_STOPPED,
  ],
  [
    'a script of two steps, collector webhook',
    ['collector.mode=webhook'],
    { experiment: experiment({ container: TWO_STEPS }) },
    SUCCEEDS,
    // That release collected the output of both steps.
    { '0.2.0': { metrics: { accuracy: '0.75..0.99' } } },
  ],
];

const versionOf = (executable) =>
  execFileSync(process.execPath, [executable, '--version'], { encoding: 'utf8' }).trim();

const renderedBy = (executable, settings) => (objects) => {
  const flags = settings.flatMap((setting) => ['--set', setting]);
  // Release 0.2 takes the setting only where it can write it.
  const input = toYaml(katibConfig({ metricsCollectors: [{ kind: 'StdOut' }] }), ...objects);
  const options = { input, encoding: 'utf8', stdio: 'pipe', timeout: 60_000 } as const;
  return readAll(execFileSync(process.execPath, [executable, 'render', ...flags], options));
};

/** Each is hydrated for both values of `waitAllProcesses`, whichever the cluster has. */
export async function releases(player) {
  if (EXECUTABLES.length === 0) console.log(`not run: ${RELEASES}: set KATIB_HYDRATE_RELEASES`);
  const runs = EXECUTABLES.flatMap((executable) =>
    [true, false].flatMap((waits) =>
      SWEEPS.map(([title, settings, scenario, verdict, differences]) => ({
        title: `${RELEASES}: ${basename(executable)}, for waitAllProcesses ${waits}: ${title} [policy]`,
        scenario: {
          ...scenario,
          storedBy: renderedBy(executable, [...settings, `collector.waitAllProcesses=${waits}`]),
          verdicts: { policy: { ...verdict, ...differences?.[versionOf(executable)] } },
        },
        variant: 'policy',
      })),
    ),
  );
  await player.playAll(
    runs.filter(({ title }) => isChosen(title)),
    4,
  );
}
