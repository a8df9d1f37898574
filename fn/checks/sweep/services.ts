/** What each of Katib's suggestion services checks before its first trial, as of v0.19.0. */
import { hyperbandShortfall } from './hyperband';
import { numberIn } from './search-space';
import {
  brackets,
  distinctNames,
  graph,
  grid,
  logarithms,
  operations,
  type SpaceRule,
  twoRanges,
  uniformOnly,
} from './space-rules';

/** What a setting has to be, and a test of its text. */
type Wanted = [string, (text: string) => boolean];

export interface Algorithm {
  settings: Record<string, Wanted>;
  /** It passes over settings that it does not know. */
  isLenient?: true;
  /** It reads the bounds of an int parameter as it does those of a double. */
  takesFractions?: true;
  required?: string[];
  /** The assignments of an architecture search, which are its own and not the Experiment's. */
  assigns?: string[];
  more?: SpaceRule[];
  /** Why a search that it takes will not run its course. */
  shortfall?: (...given: Parameters<SpaceRule>) => string | undefined;
}

const number = (
  words: string,
  test: (value: number) => boolean = (value) => !isNaN(value),
): Wanted => [`a number${words}`, (text) => test(numberIn(text, 'double'))];
const whole = (least = -Infinity): Wanted => [
  `a whole number${least === -Infinity ? '' : ` from ${least}`}`,
  (text) => numberIn(text, 'int') >= least,
];
const oneOf = (...choices: string[]): Wanted => [
  `one of ${choices.join(', ')}`,
  (text) => choices.includes(text),
];
const orNone = ([words, test]: Wanted): Wanted => [
  `None or ${words}`,
  (text) => text === 'None' || test(text),
];
const each = (names: string, wanted: Wanted) =>
  Object.fromEntries(names.split(' ').map((name) => [name, wanted]));

const POSITIVE = number(' above 0', (value) => value > 0);
const NOT_NEGATIVE = number(' from 0', (value) => value >= 0);
const SEED = { random_state: whole(0) };
const HYPEROPT = { takesFractions: true, more: [logarithms] } satisfies Partial<Algorithm>;
const OPTUNA_TPE = {
  settings: { ...SEED, ...each('n_startup_trials n_ei_candidates', whole(0)) },
  more: [uniformOnly],
};
const goptuna = (settings: Algorithm['settings'], ...more: SpaceRule[]): Algorithm => ({
  settings: { random_state: whole(), ...settings },
  isLenient: true,
  more: [distinctNames, ...more],
});

/** By the name of the service's image, then by algorithm. The first service with an algorithm is the one that Katib ships. */
export const SERVICES: Record<string, Record<string, Algorithm>> = {
  hyperopt: {
    random: { ...HYPEROPT, settings: SEED },
    tpe: {
      ...HYPEROPT,
      settings: {
        ...SEED,
        gamma: number(' between 0 and 1', (value) => value > 0 && value < 1),
        prior_weight: POSITIVE,
        n_EI_candidates: whole(1),
      },
    },
  },
  goptuna: {
    cmaes: goptuna(
      { sigma: number(''), restart_strategy: oneOf('none', 'ipop', 'bipop') },
      twoRanges,
    ),
    sobol: { ...goptuna({}), settings: {} },
    random: goptuna({}),
    tpe: goptuna(each('n_startup_trials n_ei_candidates', whole())),
  },
  optuna: {
    grid: { settings: SEED, more: [grid, uniformOnly] },
    'multivariate-tpe': OPTUNA_TPE,
    tpe: OPTUNA_TPE,
    random: { settings: SEED, more: [uniformOnly] },
    cmaes: {
      settings: { ...SEED, sigma: NOT_NEGATIVE, restart_strategy: oneOf('none', 'None', 'ipop') },
      more: [twoRanges, uniformOnly],
    },
  },
  skopt: {
    bayesianoptimization: {
      settings: {
        ...SEED,
        base_estimator: oneOf('GP', 'RF', 'ET', 'GBRT'),
        n_initial_points: whole(0),
        acq_func: oneOf('gp_hedge', 'LCB', 'EI', 'PI', 'EIps', 'PIps'),
        acq_optimizer: oneOf('auto', 'sampling', 'lbfgs'),
      },
    },
  },
  hyperband: {
    hyperband: {
      settings: { r_l: POSITIVE, eta: number(' from 2', (value) => value >= 2 || value < 1) },
      isLenient: true,
      required: ['r_l', 'resource_name'],
      more: [brackets],
      shortfall: hyperbandShortfall,
    },
  },
  pbt: {
    pbt: {
      settings: {
        n_population: whole(5),
        truncation_threshold: number(' from 0 to 1', (value) => value >= 0 && value <= 1),
        resample_probability: [
          'left out, since the service compares its text with a number and fails',
          () => false,
        ],
      },
      isLenient: true,
      required: ['suggestion_trial_dir', 'n_population', 'truncation_threshold'],
    },
  },
  enas: {
    enas: {
      settings: {
        ...each(
          'controller_hidden_size controller_train_steps controller_log_every_steps',
          whole(1),
        ),
        ...each(
          'controller_temperature controller_tanh_const controller_entropy_weight controller_skip_weight',
          orNone(POSITIVE),
        ),
        ...each(
          'controller_baseline_decay controller_learning_rate controller_skip_target',
          number(' above 0, up to 1', (value) => value > 0 && value <= 1),
        ),
      },
      assigns: ['architecture', 'nn_config'],
      more: [graph, operations],
    },
  },
  darts: {
    darts: {
      settings: {
        ...each('num_epochs init_channels print_step num_nodes stem_multiplier', whole(1)),
        ...each(
          'w_lr w_lr_min alpha_lr w_weight_decay alpha_weight_decay w_momentum w_grad_clip',
          NOT_NEGATIVE,
        ),
        batch_size: orNone(whole(1)),
        num_workers: whole(0),
      },
      isLenient: true,
      assigns: ['algorithm-settings', 'search-space', 'num-layers'],
      more: [operations],
    },
  },
  medianstop: { medianstop: { settings: each('min_trials_required start_step', whole(1)) } },
};
