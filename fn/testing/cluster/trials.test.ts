import { runScenarios } from './harness/scenarios';
import { collectors } from './scenarios/collectors';
import { commands } from './scenarios/commands';
import { controls } from './scenarios/controls';
import { copiedParts } from './scenarios/copied-parts';
import { earlyStopping } from './scenarios/early-stopping';
import { mesh } from './scenarios/mesh';
import { sidecars } from './scenarios/sidecars';

runScenarios(
  'trials',
  { controls, collectors, mesh, earlyStopping, commands, sidecars, copiedParts },
  { width: 8 },
);
