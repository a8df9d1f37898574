/** What each of Katib's suggestion services checks before its first trial, as of v0.19.0. */
import {
  type AlgorithmRule,
  duplicateParameterNames,
  fewerThanTwoRanges,
  incompleteGraphConfig,
  invalidGrid,
  invalidHyperbandSchedule,
  invalidNasOperations,
  logRangesNotAboveZero,
  normalDistributions,
} from './algorithm-rules';
import { whyHyperbandStopsShort } from './hyperband';
import { parseNumber } from './search-space';

/** What the value of an algorithm setting has to be. */
interface Constraint {
  /** Completes the words "the setting has to be ...". */
  description: string;
  accepts: (text: string) => boolean;
}

export interface Algorithm {
  /** The settings whose values the service checks. */
  settings: Record<string, Constraint>;
  requiredSettings?: string[];
  /** Without this, the service refuses any setting that is not in `settings`. */
  allowsOtherSettings?: true;
  /** The service reads the bounds of an int parameter as it does those of a double. */
  takesFractions?: true;
  /** Only for an architecture search: the fixed names under which it passes its values to a trial. */
  nasAssignments?: string[];
  /** Further rules, which apply once the settings and the parameters are valid. */
  rules?: AlgorithmRule[];
  /** Why a search that the service accepts will not run to its end. */
  whyStopsShort?: typeof whyHyperbandStopsShort;
}

function numberWhere(description: string, test: (value: number) => boolean): Constraint {
  return { description, accepts: (text) => test(parseNumber(text, 'double')) };
}

function wholeNumberFrom(minimum: number): Constraint {
  return {
    description: `a whole number from ${minimum}`,
    accepts: (text) => parseNumber(text, 'int') >= minimum,
  };
}

function oneOf(...choices: string[]): Constraint {
  return { description: `one of ${choices.join(', ')}`, accepts: (text) => choices.includes(text) };
}

function noneOr({ description, accepts }: Constraint): Constraint {
  return {
    description: `None or ${description}`,
    accepts: (text) => text === 'None' || accepts(text),
  };
}

const ANY_WHOLE_NUMBER: Constraint = {
  description: 'a whole number',
  accepts: (text) => !Number.isNaN(parseNumber(text, 'int')),
};
const ANY_NUMBER = numberWhere('a number', (value) => !Number.isNaN(value));
const POSITIVE = numberWhere('a number above 0', (value) => value > 0);
const NOT_NEGATIVE = numberWhere('a number from 0', (value) => value >= 0);
const POSITIVE_UP_TO_ONE = numberWhere(
  'a number above 0, up to 1',
  (value) => value > 0 && value <= 1,
);

const OPTUNA_TPE: Algorithm = {
  settings: {
    random_state: wholeNumberFrom(0),
    n_startup_trials: wholeNumberFrom(0),
    n_ei_candidates: wholeNumberFrom(0),
  },
  rules: [normalDistributions],
};

/**
 * By the name of the service's image, and then by algorithm. Where several services have an algorithm,
 * the first is the one that Katib's own katib-config uses.
 */
export const SERVICES: Record<string, Record<string, Algorithm>> = {
  hyperopt: {
    random: {
      settings: { random_state: wholeNumberFrom(0) },
      takesFractions: true,
      rules: [logRangesNotAboveZero],
    },
    tpe: {
      settings: {
        random_state: wholeNumberFrom(0),
        gamma: numberWhere('a number between 0 and 1', (value) => value > 0 && value < 1),
        prior_weight: POSITIVE,
        n_EI_candidates: wholeNumberFrom(1),
      },
      takesFractions: true,
      rules: [logRangesNotAboveZero],
    },
  },
  goptuna: {
    cmaes: {
      settings: {
        random_state: ANY_WHOLE_NUMBER,
        sigma: ANY_NUMBER,
        restart_strategy: oneOf('none', 'ipop', 'bipop'),
      },
      allowsOtherSettings: true,
      rules: [duplicateParameterNames, fewerThanTwoRanges],
    },
    sobol: { settings: {}, allowsOtherSettings: true, rules: [duplicateParameterNames] },
    random: {
      settings: { random_state: ANY_WHOLE_NUMBER },
      allowsOtherSettings: true,
      rules: [duplicateParameterNames],
    },
    tpe: {
      settings: {
        random_state: ANY_WHOLE_NUMBER,
        n_startup_trials: ANY_WHOLE_NUMBER,
        n_ei_candidates: ANY_WHOLE_NUMBER,
      },
      allowsOtherSettings: true,
      rules: [duplicateParameterNames],
    },
  },
  optuna: {
    grid: {
      settings: { random_state: wholeNumberFrom(0) },
      rules: [invalidGrid, normalDistributions],
    },
    'multivariate-tpe': OPTUNA_TPE,
    tpe: OPTUNA_TPE,
    random: { settings: { random_state: wholeNumberFrom(0) }, rules: [normalDistributions] },
    cmaes: {
      settings: {
        random_state: wholeNumberFrom(0),
        sigma: NOT_NEGATIVE,
        restart_strategy: oneOf('none', 'None', 'ipop'),
      },
      rules: [fewerThanTwoRanges, normalDistributions],
    },
  },
  skopt: {
    bayesianoptimization: {
      settings: {
        random_state: wholeNumberFrom(0),
        base_estimator: oneOf('GP', 'RF', 'ET', 'GBRT'),
        n_initial_points: wholeNumberFrom(0),
        acq_func: oneOf('gp_hedge', 'LCB', 'EI', 'PI', 'EIps', 'PIps'),
        acq_optimizer: oneOf('auto', 'sampling', 'lbfgs'),
      },
    },
  },
  hyperband: {
    hyperband: {
      settings: {
        r_l: POSITIVE,
        // The service uses its default in place of an eta below 1.
        eta: numberWhere('a number from 2', (value) => value >= 2 || value < 1),
      },
      requiredSettings: ['r_l', 'resource_name'],
      allowsOtherSettings: true,
      rules: [invalidHyperbandSchedule],
      whyStopsShort: whyHyperbandStopsShort,
    },
  },
  pbt: {
    pbt: {
      settings: {
        n_population: wholeNumberFrom(5),
        truncation_threshold: numberWhere(
          'a number from 0 to 1',
          (value) => value >= 0 && value <= 1,
        ),
        resample_probability: {
          description: 'left out, since the service compares its text with a number and fails',
          accepts: () => false,
        },
      },
      requiredSettings: ['suggestion_trial_dir', 'n_population', 'truncation_threshold'],
      allowsOtherSettings: true,
    },
  },
  enas: {
    enas: {
      settings: {
        controller_hidden_size: wholeNumberFrom(1),
        controller_train_steps: wholeNumberFrom(1),
        controller_log_every_steps: wholeNumberFrom(1),
        controller_temperature: noneOr(POSITIVE),
        controller_tanh_const: noneOr(POSITIVE),
        controller_entropy_weight: noneOr(POSITIVE),
        controller_skip_weight: noneOr(POSITIVE),
        controller_baseline_decay: POSITIVE_UP_TO_ONE,
        controller_learning_rate: POSITIVE_UP_TO_ONE,
        controller_skip_target: POSITIVE_UP_TO_ONE,
      },
      nasAssignments: ['architecture', 'nn_config'],
      rules: [incompleteGraphConfig, invalidNasOperations],
    },
  },
  darts: {
    darts: {
      settings: {
        num_epochs: wholeNumberFrom(1),
        init_channels: wholeNumberFrom(1),
        print_step: wholeNumberFrom(1),
        num_nodes: wholeNumberFrom(1),
        stem_multiplier: wholeNumberFrom(1),
        w_lr: NOT_NEGATIVE,
        w_lr_min: NOT_NEGATIVE,
        alpha_lr: NOT_NEGATIVE,
        w_weight_decay: NOT_NEGATIVE,
        alpha_weight_decay: NOT_NEGATIVE,
        w_momentum: NOT_NEGATIVE,
        w_grad_clip: NOT_NEGATIVE,
        batch_size: noneOr(wholeNumberFrom(1)),
        num_workers: wholeNumberFrom(0),
      },
      allowsOtherSettings: true,
      nasAssignments: ['algorithm-settings', 'search-space', 'num-layers'],
      rules: [invalidNasOperations],
    },
  },
  medianstop: {
    medianstop: {
      settings: { min_trials_required: wholeNumberFrom(1), start_step: wholeNumberFrom(1) },
    },
  },
};
