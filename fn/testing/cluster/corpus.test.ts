import { runScenarios } from './harness/scenarios';
import { lockOut } from './scenarios/lock-out';
import { validation } from './scenarios/validation';

// One at a time, and the lock-out last: it leaves webhooks behind that refuse pods.
runScenarios('corpus', { validation, lockOut });
