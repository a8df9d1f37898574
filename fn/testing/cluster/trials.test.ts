import { runScenarios } from './harness/scenarios';
import { collectors } from './scenarios/collectors';
import { commands } from './scenarios/commands';
import { controls } from './scenarios/controls';
import { earlyStopping } from './scenarios/early-stopping';
import { mesh } from './scenarios/mesh';
import { sidecars } from './scenarios/sidecars';

runScenarios(
  'trials',
  { controls, collectors, mesh, earlyStopping, commands, sidecars },
  { width: 8 },
);
